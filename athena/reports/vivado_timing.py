"""Reads Vivado's report_timing_summary."""

import re
from dataclasses import replace

from athena.reports.report import Clock, Progress, Source, Timing

_NUMBER = r"-?\d{1,9}\.\d+"
_ROUNDING_NS = 0.0025  # edges and periods are each printed to the picosecond
_NOTE = (
    "1000 / (period - WNS) over the paths within the clock, from Vivado's routed timing summary. "
    "Vivado stops optimizing once the period is met, so a loose constraint understates the core."
)


def evident_progress(source: Source, command: str) -> Progress:
    """Older versions state no design state, but label the delay of each net on a path."""
    labels = set(re.findall(r"net \(fo=\d+, (\w+)\)", source.text))
    if "unplaced" in labels:
        return Progress.SYNTHESIZED
    if "estimated" in labels:
        return Progress.PLACED
    # Without paths, only the names that Vivado's own runs give their reports are left to go by.
    if "_timing_summary_postroute_physopted.rpt" in command:
        return Progress.OPTIMIZED_AFTER_ROUTING
    if "routed" in labels or "_timing_summary_routed.rpt" in command:
        return Progress.ROUTED
    return Progress.SYNTHESIZED


def read(source: Source, command: str) -> Timing:
    text = source.text
    overall = _slacks(source, "Design Timing Summary")
    periods = _periods(source)
    within = _slacks(source, "Intra Clock Table")
    has_details = "-no_detailed_paths" not in command
    if has_details:
        _section(source, "Timing Details", is_last=True)
        last_path = text.rfind("\nSlack")
        if last_path > 0 and not re.search(r"^ +slack +\S+|^Slack: +inf", text[last_path:], re.M):
            raise source.cut_short("the end of its last path")
    for name in within.keys() - periods.keys():
        raise source.damaged(text.find("| Clock Summary"), f"the clock '{name}' has no period")

    clocks = []
    for name, period in periods.items():
        details = _details(text, name)
        slack = within.get(name, {}).get("WNS(ns)")
        if has_details and slack is not None and not re.search(r"^ +slack ", details, re.M):
            raise source.cut_short(f"the paths of the clock '{name}'")
        clocks.append(_clock(name, period, slack, details))
    unclocked = re.findall(
        r"There (?:are|is) ([1-9]\d*) register/latch pins? with no clock(.*)", text
    )
    return Timing(
        clocks=tuple(clocks),
        note=_NOTE,
        hold_slack_ns=overall.get("", {}).get("WHS(ns)"),
        is_partial=bool(unclocked),
        unconstrained_ports=tuple(
            port for _, rest in unclocked for port in re.findall(r"root clock pin: (\S+)", rest)
        ),
    )


def _clock(name: str, period: float, slack: float | None, details: str) -> Clock:
    ports = re.search(r"^Sources: +\{(.*)\}", details, re.M)
    clock = Clock(name=name, ports=tuple(ports[1].split()) if ports else ())
    if slack is None:
        return clock
    clock = replace(clock, has_paths=True, evidence={"period_ns": period, "wns_ns": slack})
    worst = re.search(r"^Max Delay Paths.*?^ +slack ", details, re.M | re.S)
    path = worst[0] if worst else ""
    allowed = re.search(rf"Requirement: +({_NUMBER})ns", path)
    if allowed and abs(float(allowed[1]) - period) > _ROUNDING_NS:
        return replace(
            clock,
            gap=f"the worst path of {name} is allowed {allowed[1]} ns, not one period of "
            f"{period:.3f} ns, so its slack does not give the shortest period",
        )
    shortest = round(period - slack, 6)
    if shortest <= 0:
        return replace(clock, gap=f"the slack of {name} is no less than its period")

    warnings = []
    if not path:
        warnings.append("the report lists no paths, so the worst is taken to last one period.")
    if re.search(r"\((input|output) port", path):
        warnings.append(f"the worst path of {name} passes a port, and includes its I/O delay.")
    limits = re.findall(rf"^Min Period +\S+ +\S+ +\S+ +({_NUMBER})", details, re.M)
    if (limit := max(map(float, limits), default=0)) > shortest:
        warnings.append(
            f"the paths would allow {1000 / shortest:.2f} MHz, but a cell on {name} cannot be "
            f"clocked above {1000 / limit:.2f} MHz."
        )
    return replace(clock, fmax_mhz=1000 / max(shortest, limit), warnings=tuple(warnings))


def _section(source: Source, title: str, is_last: bool = False) -> list[tuple[int, str]]:
    """The lines under a title that are not blank, each with its offset."""
    heading = re.search(rf"^\| {title} *\n\| -+ *\n-+", source.text, re.M)
    if not heading:
        raise source.cut_short(f"its '{title}'")
    end = re.compile(r"^-+ *\n\| ", re.M).search(source.text, heading.end())
    if not end:
        if is_last:
            return []
        raise source.cut_short(f"the end of its '{title}'")
    lines = re.compile(r"^.*\S", re.M).finditer(source.text, heading.end(), end.start())
    return [(line.start(), line[0]) for line in lines]


def _periods(source: Source) -> dict[str, float]:
    periods = {}
    for offset, line in _section(source, "Clock Summary")[2:]:
        row = re.fullmatch(rf" *(\S.*?) +\{{.*\}} +({_NUMBER}) +\S+", line)
        if not row or float(row[2]) <= 0:
            raise source.damaged(offset, "expected a clock, its waveform, period and frequency")
        periods[row[1]] = float(row[2])
    return periods


def _slacks(source: Source, title: str) -> dict[str, dict[str, float]]:
    """Worst slacks by clock. A cell may be blank, so its place tells its column."""
    lines = _section(source, title)
    if len(lines) < 2:
        return {}
    (_, heading), (_, rules), *rows = lines
    ends = [rule.end() for rule in re.finditer(r"-+", rules)]
    labels = dict(zip(ends, re.split(r" {2,}", heading.strip()), strict=False))
    has_names = heading.startswith("Clock")
    slacks: dict[str, dict[str, float]] = {}
    for offset, line in rows if has_names else rows[:1]:
        cells = list(re.finditer(r"\S+", line))
        row = slacks.setdefault(cells.pop(0)[0] if has_names else "", {})
        for cell in cells:
            if cell.end() not in labels:
                raise source.damaged(offset, f"'{cell[0]}' stands under no column")
            if labels[cell.end()] in ("WNS(ns)", "WHS(ns)") and cell[0] not in ("NA", "inf"):
                if not re.fullmatch(_NUMBER, cell[0]):
                    raise source.damaged(offset, f"'{cell[0]}' is not a slack")
                row[labels[cell.end()]] = float(cell[0])
    return slacks


def _details(text: str, clock: str) -> str:
    name = re.escape(clock)
    # Recovery checks have the same two lines, under one that names their path group.
    start = re.search(rf"^-+ *\nFrom Clock: +{name} *\n +To Clock: +{name} *$", text, re.M)
    if not start:
        return ""
    end = text.find("\nFrom Clock:", start.end())
    return text[start.end() : end if end > 0 else None]
