"""Recognizes a Vivado report, and reads the header that all of them share."""

import re

from athena.model.errors import InputError
from athena.reports import vivado_timing, vivado_usage
from athena.reports.parts import xilinx_part
from athena.reports.report import NotAReport, Progress, Report, Source, read_date

_MARK = re.compile(r"^\| Tool Version *: *Vivado v\.?(\S+)", re.M)
_STATES = {
    "synthesized": Progress.SYNTHESIZED,
    "optimized": Progress.OPTIMIZED,
    "partially placed": Progress.OPTIMIZED,
    "placed": Progress.PLACED,
    "fully placed": Progress.PLACED,
    "physopt postplace": Progress.OPTIMIZED_AFTER_PLACING,
    "partially routed": Progress.OPTIMIZED_AFTER_PLACING,
    "routed": Progress.ROUTED,
    "fully routed": Progress.ROUTED,
    "physopt postroute": Progress.OPTIMIZED_AFTER_ROUTING,
}


def recognizes(start: str) -> bool:
    return bool(_MARK.search(start))


def read(source: Source) -> Report:
    mark, *others = _MARK.finditer(source.text)
    block = re.compile(r"(?:\|.*\n)+(?=---)").match(source.text, mark.start())
    if not block:
        raise source.cut_short("the end of its header")
    header = dict(re.findall(r"^\| (\w[\w ]*?) *: *(.*?) *$", block[0], re.M))
    place, command = source.place(mark.start()), header.get("Command", "")
    kind = command.partition(" ")[0]
    if kind not in ("report_utilization", "report_timing_summary"):
        raise NotAReport(
            f"{place}: this is the output of '{kind or 'another command'}'. "
            "Give that of report_utilization or report_timing_summary."
        )
    if narrowed := re.search(r" (-cells?|-pblocks?)\b", command):
        raise NotAReport(
            f"{place}: this report covers only a part of the design. "
            f"Write it again without {narrowed[1]}."
        )
    if others:
        raise InputError(
            f"{source.place(others[0].start())}: a second report begins here. "
            "Write each to its own file, without -append."
        )
    for key in ("Design", "Device"):
        if not header.get(key):
            raise source.damaged(mark.start(), f"the header has no '{key}' line")

    progress = _stated_progress(source, header.get("Design State"))
    usage = timing = None
    if kind == "report_utilization":
        progress = vivado_usage.true_progress(source, progress)
        usage = vivado_usage.read(source)
    else:
        progress = progress or vivado_timing.evident_progress(source, command)
        timing = vivado_timing.read(source, command)
    return Report(
        source=source,
        tool="vivado",
        version=mark[1],
        top=header["Design"],
        part=xilinx_part(header["Device"], header.get("Speed File", "")),
        progress=progress,
        written=read_date(header.get("Date", "")),
        usage=usage,
        timing=timing,
    )


def _stated_progress(source: Source, state: str | None) -> Progress | None:
    if state is not None and state.lower() not in _STATES:
        raise NotAReport(
            f"{source.place(source.text.find('| Design State'))}: the design state '{state}' is "
            "unknown. Write the report after synth_design, place_design or route_design."
        )
    return _STATES[state.lower()] if state else None
