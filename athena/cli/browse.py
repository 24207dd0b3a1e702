"""The commands that read the database."""

from pathlib import Path

import click

from athena.cli.flags import common_flags, repeatable

_target_flag = repeatable("--target", "FAMILY[:DEVICE]", "Only this target.")
_verified_flag = click.option(
    "--verified/--unverified", default=None, help="Only cores that passed known answers, or not."
)


@click.command()
@repeatable("--design", "NAME", "Only this design.")
@repeatable("--variant", "NAME", "Only this variant.")
@repeatable("--algorithm", "NAME", "Only this algorithm.")
@_target_flag
@click.option("--status", type=click.Choice(["ok", "failed", "timeout", "pruned"]), multiple=True)
@click.option("--stage", type=click.Choice(["verify", "synth", "place", "route"]), multiple=True)
@_verified_flag
@common_flags
def results(form: str, db: str | None, verified: bool | None, **names: tuple[str, ...]) -> None:
    """List stored results, oldest first."""
    from athena.cli import output, tables
    from athena.model.result import FLAT_FIELDS
    from athena.store.database import Store
    from athena.store.queries import Filters

    store = Store(db)
    rows = store.results(Filters(verified=verified, **names))
    output.emit(form, rows, FLAT_FIELDS, tables.print_results)
    if not rows:
        click.echo(f"No such results in {store.name}. 'athena run sha256' makes one.", err=True)


@click.command()
@click.argument("result_id", metavar="ID")
@click.option(
    "--inputs",
    metavar="FOLDER",
    type=click.Path(path_type=Path, file_okay=False),
    help="Also write the files that reproduce the result into this new folder.",
)
@common_flags
def show(result_id: str, inputs: Path | None, form: str, db: str | None) -> None:
    """Print one result whole. The start of its id is enough."""
    from athena.campaign.provenance import write_inputs
    from athena.cli import output, page
    from athena.store.database import Store

    store = Store(db)
    result = store.result(result_id)
    command = write_inputs(result, store.inputs(result.id), inputs) if inputs else None
    output.emit(form, [result.whole()], (), page.print_result)
    if command:
        repeated = "import" if result.origin == "imported" else "run"
        click.echo(f"To repeat the {repeated}: {command}", err=True)


@click.command()
@click.option(
    "--by",
    type=click.Choice(["tpa", "throughput", "area", "energy"]),
    default="tpa",
    show_default=True,
    help="tpa is throughput per area.",
)
@_target_flag
@click.option("--operation", metavar="NAME", help="In place of hashing or encryption.")
@_verified_flag
@common_flags
def rank(
    by: str,
    target: tuple[str, ...],
    operation: str | None,
    verified: bool | None,
    form: str,
    db: str | None,
) -> None:
    """Rank algorithms by their best result.

    Results that cannot be compared are ranked in separate groups.
    """
    from athena.analysis import rank as ranking
    from athena.cli import output, tables
    from athena.store.database import Store
    from athena.store.queries import Filters

    store = Store(db)
    rows = ranking.rank(store, by, Filters(target=target, verified=verified), operation)
    output.emit(form, rows, ranking.RANK_FIELDS, tables.print_ranking)
    if not rows:
        figure = ranking.GOALS[by][0]
        click.echo(f"No such result in {store.name} has a {figure} that can rank.", err=True)
