"""Reads the tables of Vivado's report_utilization."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from athena.model.errors import list_some
from athena.reports.report import FIGURES, Progress, Source, Usage

_ROWS = {
    "luts": ("Slice LUTs", "CLB LUTs"),
    "ffs": ("Slice Registers", "CLB Registers", "Registers"),
    "slices": ("Slice", "CLB", "SLICE"),
    "brams": ("Block RAM Tile",),
    "dsps": ("DSPs", "DSP Slices"),
    "urams": ("URAM",),
}
_COLUMNS = {
    "luts": ("Total LUTs",),
    "ffs": ("FFs",),
    "brams": ("RAMB36",),
    "half_brams": ("RAMB18",),
    "dsps": ("DSP Blocks", "DSP48 Blocks"),
    "urams": ("URAM",),
}
_NOTE = (
    "Vivado's LUTs, as logic and as memory, for the whole design. Block RAM is in 36 Kb tiles. "
    "From UltraScale on, slices are CLBs."
)


@dataclass(frozen=True)
class _Row:
    offset: int
    cells: list[str]


def true_progress(source: Source, stated: Progress | None) -> Progress:
    # Vivado calls a netlist of nothing but black boxes "Fully Placed". A star marks a count from
    # before placement.
    if _black_boxes(source.text) or re.search(r"^\| (Slice|CLB) LUTs\*", source.text, re.M):
        return min(stated or Progress.SYNTHESIZED, Progress.OPTIMIZED)
    has_slices = re.search(r"^\| (Slice|CLB) +\|", source.text, re.M)
    return stated or (Progress.PLACED if has_slices else Progress.SYNTHESIZED)


def read(source: Source) -> Usage:
    _require_whole(source)
    tables = list(_tables(source.text))
    hierarchy = next((t for t in tables if t[0].cells[:2] == ["Instance", "Module"]), None)
    figures = _top_of_hierarchy(source, hierarchy) if hierarchy else _by_site_type(source, tables)
    for name in ("luts", "ffs"):
        if name not in figures:
            raise source.damaged(0, f"no table gives the {name[:-1].upper()} count")
    if boxes := _black_boxes(source.text):
        reason = f"the report leaves out the logic in the black boxes {list_some(boxes)}"
        gaps = dict.fromkeys(FIGURES, reason)
        return Usage(figures={}, gaps=gaps, area_unit="LUT", note=_NOTE, doubt=reason)

    urams = figures.pop("urams", 0)
    uram_note = f"the design uses {urams:g} UltraRAM blocks, which no figure counts"
    unpacked = "a hierarchical report has no slices" if hierarchy else "the report precedes placing"
    return Usage(
        figures=figures | {"area": figures["luts"]},
        gaps={"slices": unpacked},
        area_unit="LUT",
        note=_NOTE,
        warnings=(f"{uram_note}.",) if urams else (),
        # It would rank among the cores that use no memory blocks.
        doubt=uram_note if urams and not figures.get("brams") else None,
    )


def _require_whole(source: Source) -> None:
    contents = re.search(r"^Table of Contents\n-+\n((?:\d.*\n)+)", source.text, re.M)
    if not contents:
        raise source.cut_short("its table of contents")
    last = contents[1].splitlines()[-1].strip()
    _, heading, rest = source.text[contents.end() :].rpartition(f"\n{last}")
    if not heading:
        raise source.cut_short(f"its section '{last}'")
    ruled = [line.rstrip() for line in rest.splitlines() if line.startswith(("+", "|"))]
    if len(ruled) < 3 or ruled[-1] != ruled[0]:
        raise source.cut_short(f"the end of its section '{last}'")


def _tables(text: str) -> Iterator[list[_Row]]:
    """Each table's rows, its heading first."""
    for table in re.finditer(r"^\+-.*\n(?:[+|].*\n?)+", text, re.M):
        rows = [
            _Row(table.start() + line.start(), [cell.strip() for cell in line[1].split("|")])
            for line in re.finditer(r"^\|(.*)\| *$", table[0], re.M)
        ]
        if rows:
            yield rows


def _by_site_type(source: Source, tables: list[list[_Row]]) -> dict[str, float]:
    rows: dict[str, _Row] = {}
    for heading, *body in tables:
        if heading.cells[:2] == ["Site Type", "Used"]:
            for row in body:
                rows.setdefault(row.cells[0].rstrip("*"), row)
    return {
        name: _count(source, rows[label], 1, may_be_half=name == "brams")
        for name, labels in _ROWS.items()
        for label in reversed(labels)
        if label in rows
    }


def _top_of_hierarchy(source: Source, table: list[_Row]) -> dict[str, float]:
    heading, *body = table
    if not body or body[0].cells[1:2] != ["(top)"]:
        raise source.damaged(heading.offset, "the hierarchy does not begin with its '(top)' row")
    figures = {
        name: _count(source, body[0], heading.cells.index(label))
        for name, labels in _COLUMNS.items()
        for label in labels
        if label in heading.cells
    }
    halves = figures.pop("half_brams", 0)
    return figures | ({"brams": figures["brams"] + halves / 2} if "brams" in figures else {})


def _count(source: Source, row: _Row, column: int, may_be_half: bool = False) -> float:
    cell = "".join(row.cells[column : column + 1])
    # -hierarchical_percentages writes 120(0.19%).
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) *(?:\(.*%\))?", cell)
    if not found or not (float(found[1]) * (2 if may_be_half else 1)).is_integer():
        raise source.damaged(row.offset, f"'{cell}' is not a count")
    return float(found[1])


def _black_boxes(text: str) -> list[str]:
    section = re.search(r"^\d+\. Black Boxes *\n-+ *\n+((?:[+|].*\n?)+)", text, re.M)
    return [row.cells[0] for table in _tables(section[1] if section else "") for row in table[1:]]
