"""Joins reports into one run of a vendor's tool, and refuses those of different runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from athena.model.errors import InputError, list_some
from athena.reports.files import read_folder, read_report
from athena.reports.report import Failure, Part, Progress, Report, Timing, Usage


@dataclass(frozen=True, kw_only=True)
class VendorRun:
    reports: tuple[Report, ...]  # only those that the figures come from
    tool: str
    version: str
    top: str | None
    part: Part
    failure: Failure | None
    usage: Usage | None
    usage_stage: str | None
    timing: Timing | None
    timing_stage: str | None
    warnings: tuple[str, ...]

    @property
    def stage(self) -> str:
        return max(report.progress for report in self.reports).stage


def read_run(paths: Sequence[Path]) -> VendorRun:
    if not paths:
        raise InputError("no reports were given. Name their files, or their folder.")
    found: list[Report] = []
    candidates: list[Report] = []
    for path in paths:
        reports = read_folder(path) if path.is_dir() else [read_report(path)]
        found += reports
        candidates += _one_run_of(reports)
    for one, other in combinations(candidates, 2):
        if difference := _difference(one, other):
            raise InputError(
                f"{one.name} and {other.name} differ in {difference}. Give the reports of one run."
            )

    counted = _furthest(r for r in candidates if not r.timing)
    failures = [report.failure for report in counted if report.failure]
    # Quartus leaves the timing report of an earlier fit beside one that failed.
    timed = [] if failures else _furthest(r for r in candidates if r.timing)
    _refuse_conflicts(counted, timed)
    used = tuple({r.source.text: r for r in (*counted, *timed)}.values())
    return VendorRun(
        reports=used,
        tool=used[0].tool,
        version=used[0].version,
        top=next((r.top for r in used if r.top), None),
        part=replace(
            max((r.part for r in used), key=lambda part: len(part.device or "")),
            speed_grade=next((r.part.speed_grade for r in used if r.part.speed_grade), None),
        ),
        failure=max(failures, key=lambda failure: len(failure.message), default=None),
        usage=_merged([report.usage for report in counted if report.usage]),
        usage_stage=counted[0].progress.stage if counted else None,
        timing=timed[0].timing if timed else None,
        timing_stage=timed[0].progress.stage if timed else None,
        warnings=_outdated(used, found),
    )


def _one_run_of(reports: list[Report]) -> list[Report]:
    """A project also holds the synthesis of its top and of each IP core. Those are no rivals."""
    leaders = [report for report in reports if report.progress >= Progress.PLACED] or reports
    if all(report.timing for report in leaders):
        leaders += [r for r in reports if r.usage and not _difference(r, leaders[0])]
    folders = {(bool(report.timing), report.source.path.parent) for report in leaders}
    is_scattered = len(folders) > len({is_timing for is_timing, _ in folders})
    if is_scattered or any(_difference(*pair) for pair in combinations(leaders, 2)):
        raise _rivals(leaders)
    return leaders


def _furthest(reports: Iterable[Report]) -> list[Report]:
    listed = list(reports)
    return [r for r in listed if r.progress == max(other.progress for other in listed)]


def _difference(one: Report, other: Report) -> str | None:
    devices = one.part.device, other.part.device
    # Vivado 2014 leaves the package out of its utilization report.
    short, long = sorted(device or "" for device in devices)
    is_same_chip = one.tool == "vivado" and long.startswith(short)
    facts = {
        "tool": (one.tool, other.tool),
        "device": (None, None) if is_same_chip else devices,
        "device family": (one.part.target, other.part.target),
        "speed grade": (one.part.speed_grade, other.part.speed_grade),
        "top-level design": (one.top, other.top),
        "revision": (one.revision, other.revision),
        "tool version": (one.version, other.version),
    }
    return next(
        (f"{n}: {a} against {b}" for n, (a, b) in facts.items() if a and b and a != b), None
    )


def _refuse_conflicts(counted: list[Report], timed: list[Report]) -> None:
    for one, other in combinations(counted, 2):
        ours, theirs = (report.usage.figures if report.usage else {} for report in (one, other))
        differs = any(ours[name] != theirs[name] for name in ours.keys() & theirs.keys())
        if differs or bool(one.failure) != bool(other.failure):
            raise _rivals([one, other])
    if any(report.timing != timed[0].timing for report in timed):
        raise _rivals(timed)
    for usage in counted:
        for timing in timed:
            # Quartus times what it has fitted. Vivado can write its reports in any order.
            if usage.tool == "quartus" and _is_later(usage, timing):
                raise InputError(
                    f"{timing.name} is older than {usage.name}, so it times an earlier netlist. "
                    "Run the Timing Analyzer again, or name the other reports without it."
                )


def _outdated(used: Sequence[Report], found: Sequence[Report]) -> tuple[str, ...]:
    is_redone = any(
        early.progress < min(late.progress, Progress.ROUTED)
        and _is_later(early, late)
        and not _difference(early, late)
        for early in found
        for late in used
    )
    warning = "a report of an earlier stage is newer than the last, so the design may have changed."
    return (warning,) if is_redone else ()


def _is_later(one: Report, other: Report) -> bool:
    return bool(one.written and other.written and one.written > other.written)


def _merged(usages: list[Usage]) -> Usage | None:
    if not usages:
        return None
    fullest = max(usages, key=lambda usage: len(usage.figures))
    for usage in usages:
        if usage.doubt and not usage.figures:
            return usage  # it saw black boxes, which a hierarchical report does not mention
    return replace(fullest, figures={k: n for usage in usages for k, n in usage.figures.items()})


def _rivals(reports: Sequence[Report]) -> InputError:
    names = list_some(dict.fromkeys(report.name for report in reports), limit=12)
    return InputError(
        f"these reports are from more than one run: {names}. Name the files or the folder of one."
    )
