"""Reads the resource counts of Quartus's synthesis, fitter and flow reports."""

import re

from athena.reports.quartus_panels import Row
from athena.reports.report import Source, Usage

_DSP_ROWS = (
    "Total DSP Blocks",
    "Embedded Multiplier 9-bit elements",
    "DSP block 18-bit elements",
    "DSP block 9-bit elements",
)
_ALM_ROWS = (
    "Logic utilization (in ALMs)",
    "Estimate of Logic utilization (ALMs needed)",  # after synthesis
    "ALMs: partially or completely used",  # before the V series
)
_LUT_ROWS = (
    "Total combinational functions",
    "Combinational ALUTs",
    "Combinational ALUT usage for logic",
)
_FF_ROWS = ("Dedicated logic registers", "Total dedicated logic registers", "Total registers")
_RAM_ROW = re.compile(r"M(\d+K?|-RAM)(s| blocks)")
_WITHOUT_BLOCKS = {"maxii": ("brams", "dsps"), "maxv": ("brams", "dsps"), "cyclone": ("dsps",)}


def require_whole_summary(source: Source, summary: dict[str, Row]) -> None:
    """A .summary has no closing line, so one of the rows that follow our figures must be there."""
    if not any(re.match(r"Total (PLLs|HSSI|macrocells)|UFM blocks", label) for label in summary):
        raise source.cut_short("its last resource counts")


def read(source: Source, summary: dict[str, Row], details: dict[str, Row], target: str) -> Usage:
    def first(*labels: str) -> float | None:
        # The summary comes first, since it is the same in each kind of report.
        rows = (panel[label] for panel in (summary, details) for label in labels if label in panel)
        return next((n for row in rows if (n := _count(source, row)) is not None), None)

    has_elements = "Total logic elements" in summary
    has_alms = any(label.startswith("Logic utilization") for label in summary)
    blocks = [
        n for label in details if _RAM_ROW.fullmatch(label) and (n := first(label)) is not None
    ]
    brams = first("Total RAM Blocks")
    if brams is None and (blocks or first("Total block memory bits", "Total memory bits") == 0):
        brams = sum(blocks)
    counts = {
        "area": first("Total logic elements") if has_elements else first(*_ALM_ROWS),
        "luts": first(*_LUT_ROWS),
        "ffs": first(*_FF_ROWS),
        "brams": brams,
        "dsps": first(*_DSP_ROWS),
    } | dict.fromkeys(_WITHOUT_BLOCKS.get(target, ()), 0)
    unit = "LE" if has_elements else "ALM" if has_alms else None
    dsp_row = next((label for label in _DSP_ROWS if label in summary), None)
    note = f"Quartus's count of {unit or 'resource'}s for the whole design. RAM is in blocks."
    pins = first("Total virtual pins")
    return Usage(
        figures={name: count for name, count in counts.items() if count is not None},
        gaps={
            "area": "these reports count no ALMs; the .fit.rpt does"
            if unit
            else "the device has neither ALMs nor logic elements",
            "brams": "these reports give memory in bits; the .fit.rpt counts blocks",
            "slices": "Intel devices have no slices",
        }
        | ({"luts": "only the .fit.rpt and the .map.rpt count ALUTs"} if has_alms else {}),
        area_unit=unit,
        note=note + (f" DSPs are '{dsp_row}'." if dsp_row else ""),
        warnings=(f"the area may include cells that hold {pins:g} virtual pins.",) if pins else (),
    )


def _count(source: Source, row: Row) -> float | None:
    if row.value.startswith("N/A"):
        return None
    # The whole value must match, or '1.234' and '1 234' would be read as 1.
    found = re.fullmatch(r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?: */.*| +\(.*)?", row.value)
    if not found:
        raise source.damaged(row.offset, f"'{row.value}' is not a count")
    return float(found[1].replace(",", ""))
