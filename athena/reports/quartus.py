"""Recognizes a Quartus report, and reads which run it is from and how that run ended."""

import re
from dataclasses import replace

from athena.reports import quartus_timing, quartus_usage
from athena.reports.parts import intel_part
from athena.reports.quartus_panels import Row, by_label, summary_lines
from athena.reports.report import Failure, NotAReport, Progress, Report, Source, read_date

_SYNTHESIS, _FITTER, _FLOW, _TIMING = "Analysis & Synthesis", "Fitter", "Flow", "Timing Analyzer"
_REPORT = re.compile(r"\s*(?:TimeQuest )?(\w[\w &]*?) report\b.*\n(.*)\nQuartus .*Version")
_SUMMARY = re.compile(r"\s*(\w[\w &]*?) Status : ")
_SLACK_SUMMARY = re.compile(r"\s*-+\n.*Timing Analyzer Summary")


def recognizes(start: str) -> bool:
    return any(pattern.match(start) for pattern in (_REPORT, _SUMMARY, _SLACK_SUMMARY))


def read(source: Source) -> Report:
    whole = _REPORT.match(source.text)
    found = whole or _SUMMARY.match(source.text)
    kind = found[1] if found else None
    if kind not in (_SYNTHESIS, _FITTER, _FLOW, _TIMING):
        raise NotAReport(
            f"{source.place(0)}: this kind of Quartus report has no figures to import. Give the "
            ".fit.rpt or .fit.summary for area, and the .sta.rpt for frequency."
        )
    if whole:
        last = "Flow Log" if kind == _FLOW else f"{kind} Messages"
        if not re.search(f"^; (TimeQuest )?{last} *;", source.text, re.M):
            raise source.cut_short(f"its '{last}'")
    summary = by_label(source, f"(?:TimeQuest )?{kind} Summary") if whole else summary_lines(source)

    def value(label: str) -> str | None:
        return next((r.value for name, r in summary.items() if re.fullmatch(label, name)), None)

    def required(label: str, meaning: str) -> str:
        if text := value(label):
            return text
        raise source.damaged(0, f"the summary does not give the {meaning}")

    version = re.search(r"\d+\.\S+", required("Quartus.* Version", "version of Quartus"))
    if not version:
        raise source.damaged(0, "the version of Quartus has no number")
    # Synthesis names its device only among its settings.
    setting = (
        by_label(source, f"{_SYNTHESIS} Settings").get("Device") if kind == _SYNTHESIS else None
    )
    device = value("Device( Name)?") or (setting.value if setting else None)
    status = "" if kind == _TIMING else required(f"{kind} Status", "status")
    report = Report(
        source=source,
        tool="quartus",
        version=version[0],
        top=None if kind == _TIMING else required("Top-level Entity Name", "top-level entity"),
        revision=required("Revision Name", "revision"),
        part=intel_part(required("(Device )?Family", "device family"), device),
        progress=Progress.ROUTED,
        # A flow report is rewritten by every later step, so its date is not that of the fit.
        written=None if kind == _FLOW else read_date(whole[2] if whole else status),
    )
    if kind == _TIMING:
        progress = quartus_timing.progress(source, value("Snapshot"))
        return replace(report, progress=progress, timing=quartus_timing.read(source))
    return _with_outcome(report, kind, status.partition(" - ")[0], summary, is_whole=bool(whole))


def _with_outcome(
    report: Report, kind: str, status: str, summary: dict[str, Row], is_whole: bool
) -> Report:
    source, failed = report.source, "Failed" in status
    if not failed and not status.startswith("Successful"):
        raise NotAReport(
            f"{source.place(summary[f'{kind} Status'].offset)}: the status is '{status}'. "
            "Import the reports once Quartus has finished."
        )
    is_fitted = kind == _FITTER
    if kind == _FLOW:
        steps = list(by_label(source, "Flow Elapsed Time"))
        is_fitted = any(step.startswith(_FITTER) for step in steps)
        # A fit stands even if a later step fails, as the assembler does without a licence.
        failed &= not any(_TIMING in step or step == "Assembler" for step in steps)
    report = replace(report, progress=Progress.ROUTED if is_fitted else Progress.SYNTHESIZED)
    if failed:
        return replace(report, failure=_failure(source, is_fitted))
    if not is_whole:
        quartus_usage.require_whole_summary(source, summary)
    details = by_label(source, f"{kind} Resource Usage Summary")
    return replace(report, usage=quartus_usage.read(source, summary, details, report.part.target))


def _failure(source: Source, is_fitted: bool) -> Failure:
    error = re.search(r"^Error.*", source.text, re.M)
    step = _FITTER if is_fitted else _SYNTHESIS
    message = f"Quartus {step} failed" + (f": {error[0].strip()}" if error else ".")
    if not is_fitted:
        return Failure("synth", message)
    is_placed = "Fitter placement was successful" in source.text
    return Failure("route" if is_placed else "place", message)
