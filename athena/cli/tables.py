"""Tables for people. A figure is never cut short to fit: a lesser column goes instead."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from athena.cli.output import Row

EMPTY = "-"
_UNLIMITED = 10_000


@dataclass(frozen=True)
class Column:
    heading: str
    show: Callable[[Row], str]
    is_number: bool = False
    spare: int = 0  # on a narrow terminal, the highest goes first


def number(value: float | None, decimals: int | None = None) -> str:
    if value is None:
        return EMPTY
    if decimals is None:
        return f"{value:,.3f}".rstrip("0").rstrip(".")
    return f"{value:,.{decimals}f}" if abs(value) >= 10 ** (2 - decimals) else f"{value:.3g}"


def text_column(heading: str, field: str, spare: int = 0) -> Column:
    return Column(heading, lambda row: str(row[field] or EMPTY), spare=spare)


def number_column(heading: str, field: str, decimals: int | None = None, spare: int = 0) -> Column:
    return Column(heading, lambda row: number(row[field], decimals), True, spare)


def _design(row: Row) -> str:
    return str(row["design"] + ("" if row["variant"] == "default" else f"/{row['variant']}"))


def _outcome(row: Row) -> str:
    if row["status"] != "ok":
        return f"{row['status']} at {row['failed_stage']}"
    reached = "routed" if row["stage"] == "route" else f"{row['stage']} only"
    return reached + (", unranked" if row["unranked_reason"] else "")


def _checked(row: Row) -> str:
    return {"rtl": "RTL", "translated": "translated VHDL"}.get(
        row["level"], f"{row['target']} netlist"
    )


def _area(row: Row) -> str:
    return EMPTY if row["area"] is None else f"{number(row['area'])} {row['area_unit']}"


def _cycles(row: Row) -> str:
    return number(row["cycles_per_block"]) + (
        " declared" if row["cycles_source"] == "declared" else ""
    )


_ID = text_column("id", "id")
_VERIFIED = Column("verified", lambda row: "yes" if row["verified"] else "NO")
_FIGURES = (
    number_column("MHz", "fmax_mhz", 2, spare=2),
    Column("area", _area, True),
    number_column("FFs", "ffs", spare=6),
    number_column("BRAMs", "brams", spare=4),
    number_column("DSPs", "dsps", spare=4),
    Column("cycles/block", _cycles, True, spare=5),
    number_column("Mbit/s", "throughput_mbps", 1, spare=3),
    number_column("Mbit/s/area", "throughput_per_area", 3),
)
_RESULT = (
    _ID,
    Column("design", _design),
    text_column("target", "target"),
    text_column("device", "device", spare=7),
    Column("outcome", _outcome),
    _VERIFIED,
    *_FIGURES,
)


def console() -> Console:
    return Console(
        highlight=False, markup=False, emoji=False, width=None if sys.stdout.isatty() else 100
    )


def print_run(rows: list[Row]) -> None:
    print_table(_used(_RESULT, rows), rows, may_turn=True)


def print_results(rows: list[Row]) -> None:
    print_table(_used(_RESULT, rows), rows)


def print_ranking(rows: list[Row]) -> None:
    columns = (
        number_column("#", "rank"),
        text_column("algorithm", "algorithm"),
        Column("design", _design, spare=1),
        text_column("device", "device", spare=7),
        _VERIFIED,
        *_FIGURES,
        text_column("id", "id", spare=4),
    )
    for index, (group, members) in enumerate(groupby(rows, lambda row: row["group"])):
        console().print("\n" * bool(index) + group, style="bold", soft_wrap=True)
        listed = list(members)
        print_table(_used(columns, listed), listed)


def print_verifications(rows: list[Row]) -> None:
    columns = (
        Column("design", _design),
        Column("checked", _checked),
        text_column("by", "kind"),
        text_column("status", "status"),
        Column("vectors passed", lambda row: number(row["vectors_passed"] or None), True),
        number_column("cycles/block", "cycles_per_block"),
        number_column("without I/O", "core_cycles_per_block"),
        number_column("fixed cycles", "overhead_cycles"),
    )
    print_table(columns, rows, may_turn=True)


def print_table(columns: Sequence[Column], rows: list[Row], may_turn: bool = False) -> None:
    """With `may_turn`, a table that is too wide is first tried with a column for each row."""
    room = console().width if sys.stdout.isatty() else _UNLIMITED
    kept = list(columns)
    if may_turn and _width(_table(kept, rows)) > room >= _width(turned := _turned(kept, rows)):
        table = turned
    else:
        while _width(table := _table(kept, rows)) > room and any(c.spare for c in kept):
            kept.remove(max(kept, key=lambda column: column.spare))
    Console(width=_UNLIMITED).print(table)


def print_pairs(pairs: Iterable[tuple[str, str]]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in pairs:
        table.add_row(Text(name), Text(value))
    # A log or a pipe keeps each value on one line, where it can be searched for.
    for line in (out := console()).render_lines(
        table, out.options.update_width(out.width if out.is_terminal else _UNLIMITED), pad=False
    ):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        out.print(text, soft_wrap=True)


def _used(columns: Sequence[Column], rows: list[Row]) -> list[Column]:
    blocks = {"BRAMs": "brams", "DSPs": "dsps"}
    unused = [heading for heading, field in blocks.items() if not any(row[field] for row in rows)]
    return [column for column in columns if column.heading not in unused]


def _table(columns: Sequence[Column], rows: list[Row]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(column.heading, justify="right" if column.is_number else "left")
    for row in rows:
        table.add_row(*(Text(column.show(row)) for column in columns))
    return table


def _turned(columns: Sequence[Column], rows: list[Row]) -> Table:
    table = Table.grid(padding=(0, 2))
    for column in columns:
        table.add_row(Text(column.heading, "bold"), *(Text(column.show(row)) for row in rows))
    return table


def _width(table: Table) -> int:
    return Console(width=_UNLIMITED).measure(table).maximum
