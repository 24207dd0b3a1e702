"""Reads the report of Quartus's Timing Analyzer, once called TimeQuest."""

import re
from dataclasses import replace

from athena.reports.quartus_panels import Row, by_label, panels
from athena.reports.report import Clock, Progress, Source, Timing

_NOTE = (
    "Restricted Fmax at the worst slow corner, from Quartus's Timing Analyzer. It covers the paths "
    "within the clock, and the device's limits on period and pulse width."
)
_SNAPSHOTS = {"final": Progress.ROUTED, "placed": Progress.PLACED}


def progress(source: Source, snapshot: str | None) -> Progress:
    if snapshot in ("routed", "retimed"):
        return Progress.OPTIMIZED_AFTER_PLACING  # hold times are mended only in the final one
    if snapshot:
        return _SNAPSHOTS.get(snapshot, Progress.SYNTHESIZED)
    is_early = re.search(r"^Info: Command: .*-post_map", source.text, re.M)
    return Progress.SYNTHESIZED if is_early else Progress.ROUTED


def read(source: Source) -> Timing:
    if not re.search(r"Timing Analyzer was (un)?successful", source.text):
        raise source.cut_short("the end of its messages")
    clocks = {
        row.cells[0]: Clock(name=row.cells[0], ports=tuple(row.cells[-1].strip("{ }").split()))
        for row in panels(source, "Clocks").get("Clocks", [])[1:]
    }
    # Either temperature can be the slower. The Pro edition has one panel, with the worst of all.
    for title, panel in panels(source, "(?:Slow [^;]*)?Fmax Summary").items():
        for row in panel[1:]:
            cells = dict(zip(panel[0].cells, row.cells, strict=False))
            if "Clock Name" not in cells:
                raise source.damaged(row.offset, "this row names no clock")
            clock = clocks.get(name := cells["Clock Name"], Clock(name=name))
            timed = _timed(source, row, cells, title, clock)
            clocks[name] = min(timed, clock, key=_slowness) if clock.has_paths else timed

    # With no constraints, Quartus makes a clock of 1 ns for everything that clocks a register.
    is_derived = "derive_clocks -period 1.0" in source.text
    loose = (
        ("no clock was constrained, so Quartus assumed a period of 1 ns.",) if is_derived else ()
    )
    unconstrained = by_label(source, "Unconstrained Paths(?: Summary)?").get("Unconstrained Clocks")
    holds = [
        _slack(source, row)
        for panel in panels(source, "(?:(?:Slow|Fast) [^;]*)?Hold Summary").values()
        for row in panel[1:]
    ]
    return Timing(
        clocks=tuple(replace(c, warnings=c.warnings + loose) for c in clocks.values()),
        note=_NOTE,
        hold_slack_ns=min(holds, default=None),
        is_partial=bool(unconstrained and unconstrained.value != "0" and not is_derived),
        unconstrained_ports=tuple(
            re.findall(
                r"Node: (\S+) was determined to be a clock but was found without", source.text
            )
        ),
    )


def _timed(source: Source, row: Row, cells: dict[str, str], title: str, clock: Clock) -> Clock:
    def mhz(text: str) -> float:
        found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) MHz", text)
        if not found or not float(found[1]):
            raise source.damaged(row.offset, f"'{text}' is not a frequency")
        return float(found[1])

    free = mhz(row.cells[0])
    restricted = mhz(cells.get("Restricted Fmax", row.cells[0]))
    corner = cells.get("Worst-Case Operating Conditions") or title.removesuffix("Fmax Summary")
    limited = (
        f"the paths of {clock.name} allow {free:g} MHz, but the frequency is the Restricted Fmax: "
        f"{cells.get('Note') or 'a limit of the device'}."
    )
    return replace(
        clock,
        has_paths=True,
        fmax_mhz=restricted,
        warnings=(limited,) if restricted < free else (),
        evidence={"corner": corner.strip(), "unrestricted_fmax_mhz": free},
    )


def _slowness(clock: Clock) -> tuple[float, float]:
    return clock.fmax_mhz or 0, float(clock.evidence["unrestricted_fmax_mhz"])


def _slack(source: Source, row: Row) -> float:
    if not re.fullmatch(r"-?\d{1,9}\.\d+", row.value):
        raise source.damaged(row.offset, f"'{row.value}' is not a slack")
    return float(row.value)
