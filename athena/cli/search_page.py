"""The report of a search, for people."""

from collections.abc import Iterator

from athena.campaign.search_report import Optimization
from athena.cli.output import Row
from athena.cli.page import heading
from athena.cli.tables import (
    EMPTY,
    Column,
    console,
    number,
    number_column,
    print_pairs,
    print_run,
    print_table,
    text_column,
)
from athena.search.trial import Candidate, as_text


def print_searches(searches: list[Optimization]) -> None:
    for index, search in enumerate(searches):
        title = f"{search.design} on {search.target}"
        heading(f"{'Winner' if search.winner else 'No winner'} for {title}", first=index == 0)
        if search.winner:
            print_run([search.winner.flat()])
            console().print()
        print_pairs(_summary(search))
        if search.credits:
            heading("What earned it: the winner's options, against the same without each")
            print_table(_CREDITS, search.credits)
            for credit in search.credits:
                if credit["empty_reason"]:
                    console().print(f"{credit['option']}: {credit['empty_reason']}", soft_wrap=True)
        if search.pareto:
            heading(
                "Pareto front" + ("; only the winner's netlist is proved" if search.proof else "")
            )
            by_id = {row["id"]: row for row in search.trials}
            print_table(_front_columns(search), [by_id[id] for id in search.pareto])
        if search.winner and search.snippet:
            winner = search.winner
            variant = f" --variant {winner.variant}" if winner.variant != "default" else ""
            device = f":{winner.device}" if ":" in search.target else ""
            flags = f"--target {winner.target}{device}{variant} --seed {winner.seed}"
            heading(f"For the descriptor; then run it with {flags}")
            console().print(search.snippet.rstrip(), soft_wrap=True)


def _share(value: float | None) -> str:
    return EMPTY if value is None else f"{value:+z.1%}"


_CREDITS = (
    Column("option", lambda row: f"{row['option']}: {as_text(row['value'])}"),
    Column("gain", lambda row: _share(row["gain"]), True),
    Column("area", lambda row: _share(row["area_change"]), True),
    Column("MHz", lambda row: _share(row["frequency_change"]), True),
)


def _front_columns(search: Optimization) -> list[Column]:
    has_variants = len({row["variant"] for row in search.trials}) > 1
    return [
        Column("", lambda row: "*" if row["winner"] else ""),
        text_column("id", "id"),
        *([text_column("variant", "variant")] if has_variants else []),
        number_column("area", "area"),
        number_column("MHz", "fmax_mhz", 2, spare=1),
        number_column("Mbit/s", "throughput_mbps", 1),
        number_column("Mbit/s/area", "throughput_per_area", 3, spare=2),
        Column("seed", lambda row: str(row["seed"]), True, spare=4),
        Column("options", _changes, spare=3),
    ]


def _changes(row: Row) -> str:
    return Candidate(row["changes"]).describe()


def _summary(search: Optimization) -> Iterator[tuple[str, str]]:
    def figure(value: float | None) -> str:
        return EMPTY if value is None else f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"

    plain = search.baseline
    if search.winner:
        yield "goal", f"{search.goal}: {figure(search.figure)} {search.unit}"
        if search.gain is None:
            yield "gain", f"{EMPTY} (the default options give no result that can rank: {plain.id})"
        else:
            mhz = f", {plain.fmax_mhz:.2f} MHz" if plain.fmax_mhz else ""
            parts = f"{number(plain.area)} {plain.area_unit}{mhz}, {plain.id}"
            before = f"{figure(search.baseline_figure)} ({parts})"
            yield "gain", f"{_share(search.gain)} over the default options' {before}"
        yield "netlist proved by", search.proof or f"{EMPTY} (see the warning)"
    if spread := search.seed_spread:
        low, middle, high = (figure(spread[name]) for name in ("min", "median", "max"))
        failed = f", and {len(spread['failed_seeds'])} failed" if spread["failed_seeds"] else ""
        luck = _share(spread["gain_of_winning_seed"])
        yield (
            "across seeds",
            (
                f"{low} to {high}, median {middle}, over {len(spread['seeds'])} seeds{failed}; "
                f"the winner's is {luck} on their mean"
            ),
        )
    elif search.winner and search.winner.fmax_mhz:
        yield "across seeds", f"{EMPTY} (the winner's options were routed with too few seeds)"
    counts = ", ".join(f"{count} {outcome}" for outcome, count in search.counts.items())
    yield "trials", f"{sum(search.counts.values())} by strategy {search.strategy}: {counts}"
    yield (
        "time",
        f"{search.wall_seconds:,.0f} s, {search.cpu_seconds:,.0f} CPU s, without the proof",
    )
