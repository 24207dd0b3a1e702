"""Writes small reports in the layouts of Vivado and Quartus. Every figure is invented."""

from collections.abc import Sequence
from dataclasses import dataclass

RULE = "-" * 80
NOON = "Mon Mar  3 12:00:00 2025"
LATER = "Mon Mar  3 13:00:00 2025"


def vivado_header(command, top, device, state, speed=None, date=NOON):
    fields = {
        "Tool Version": "Vivado v.2022.2 (lin64) Build 1 Fri Oct 14 00:00:00 MDT 2022",
        "Date": date,
        "Host": "café running 64-bit Linux",
        "Command": command,
        "Design": top,
        "Device": device,
        "Speed File": speed,
        "Design State": state,
    }
    lines = "".join(f"| {name:<13}: {value}\n" for name, value in fields.items() if value)
    return f"Copyright line\n{RULE}\n{lines}{RULE}\n\n"


def grid(heading, *rows):
    rule = "+" + "+".join("-" * 26 for _ in heading) + "+\n"
    first, *rest = ("|" + "|".join(f" {c:<25}" for c in row) + "|\n" for row in (heading, *rows))
    return rule + first + rule + "".join(rest) + (rule if rows else "")


def numbered(sections):
    titles = [f"{number}. {title}" for number, title in enumerate(sections, 1)]
    contents = "Table of Contents\n-----------------\n" + "\n".join(titles) + "\n\n"
    pairs = zip(titles, sections.values(), strict=True)
    return contents + "".join(f"{t}\n{'-' * len(t)}\n\n{body}\n\n" for t, body in pairs)


def utilization(
    *,
    luts=1200,
    brams=2.5,
    urams=0,
    state="Fully Placed",
    device="xc7a35tcpg236-1",
    top="core",
    tile="Slice",
    boxes=(),
    flags="",
    date=NOON,
):
    def sites(*rows):
        return grid(("Site Type", "Used", "Available"), *((*row, 99999) for row in rows))

    is_placed = state != "Synthesized"
    logic = sites((f"{tile} LUTs" + "*" * (not is_placed), luts), (f"{tile} Registers", 800))
    sections = {
        f"{tile} Logic": logic,
        **({f"{tile} Logic Distribution": sites((tile, 410))} if is_placed else {}),
        "Memory": sites(("Block RAM Tile", brams), ("URAM", urams)),
        "DSP": sites(("DSPs", 3)),
        "Black Boxes": grid(("Ref Name", "Used"), *((box, 1) for box in boxes)),
    }
    header = vivado_header(f"report_utilization{flags} -file u.rpt", top, device, state, date=date)
    return header + numbered(sections)


def hierarchy():
    table = grid(
        ("Instance", "Module", "Total LUTs", "FFs", "RAMB36", "RAMB18", "DSP Blocks"),
        ("core", "(top)", "1200(5.77%)", 800, 2, 1, 3),
        ("  round", "round", 700, 0, 0, 0, 0),
    )
    header = vivado_header("report_utilization -hierarchical", "core", "7a35tcpg236-1", "Routed")
    return header + numbered({"Utilization by Hierarchy": table})


@dataclass(frozen=True)
class Clk:
    name: str = "sys_clk"
    port: str = "clk"
    period: float = 10
    wns: float | None = 2
    requirement: float | None = None


def timing(
    *,
    clocks=None,
    whs=0.05,
    state="Routed",
    nets="routed",
    device="7a35t-cpg236",
    speed="-1",
    top="core",
    unclocked=None,
):
    clocks = [Clk()] if clocks is None else clocks

    def section(title, body=""):
        return f"{RULE}\n| {title}\n| {'-' * len(title)}\n{RULE}\n\n{body}\n\n"

    def row(name, *cells):
        texts = (f"{c:.3f}" if isinstance(c, int | float) else c or "" for c in cells)
        return ("" if name is None else f"{name:<30}") + "".join(f"{t:>13}" for t in texts) + "\n"

    def table(first, rows):
        heading = row(first, "WNS(ns)", "WHS(ns)", "WPWS(ns)")
        return heading + row(first and "-----", "-------", "-------", "--------") + "".join(rows)

    def details(c):
        path = c.wns is not None and (
            f"Max Delay Paths\n{RULE}\nSlack (MET) :  {c.wns:.3f}ns\n"
            f"  Requirement:   {c.requirement or c.period:.3f}ns  (rise - rise)\n"
            f"        net (fo=2, {nets})   0.500\n        slack   {c.wns:.3f}\n\n"
        )
        return (
            f"{RULE}\nFrom Clock:  {c.name}\n  To Clock:  {c.name}\n\n{path or ''}"
            f"Pulse Width Checks\nSources:   {{ {c.port} }}\n\n"
            "Min Period   n/a   BUFG/I   n/a   2.000   10.000   8.000\n\n"
        )

    periods = "Clock  Waveform(ns)  Period(ns)  Frequency(MHz)\n-----  ---\n" + "".join(
        f"{c.name}  {{0.000 1.000}}  {c.period:.3f}  {1000 / c.period:.3f}\n" for c in clocks
    )
    within = [row(c.name, c.wns, None if c.wns is None else whs, 4) for c in clocks]
    check = f" There are 9 register/latch pins with no clock driven by root clock pin: {unclocked}"
    return (
        vivado_header("report_timing_summary -file t.rpt", top, device, state, f"{speed}  FINAL")
        + (f"{check} (HIGH)\n\n" if unclocked else "")
        + section(
            "Design Timing Summary",
            table(None, [row(None, -9, whs, 4) if clocks else row(None, "NA", "NA", "NA")]),
        )
        + section("Clock Summary", periods if clocks else "")
        + section("Intra Clock Table", table("Clock", within))
        + section("Timing Details", "".join(map(details, clocks)))
    )


ALM_DEVICE = {"Family": "Cyclone V", "Device": "5CEBA4F23C7"}
ALM_COUNTS = {
    "Logic utilization (in ALMs)": "1,234 / 18,480 ( 7 % )",
    "Total registers": "2100",
    "Total block memory bits": "20,480 / 3,153,920 ( < 1 % )",
    "Total RAM Blocks": "2 / 308 ( < 1 % )",
    "Total DSP Blocks": "11 / 66 ( 17 % )",
    "Total PLLs": "0 / 4 ( 0 % )",
}
LE_DEVICE = {"Family": "Cyclone IV E", "Device": "EP4CE22F17C6"}
LE_COUNTS = {
    "Total logic elements": "12,345 / 22,320 ( 55 % )",
    "    Total combinational functions": "11,000 / 22,320 ( 49 % )",
    "    Dedicated logic registers": "3,000 / 22,320 ( 13 % )",
    "Total registers": "3016",
    "Total memory bits": "9,000 / 608,256 ( 1 % )",
    "Embedded Multiplier 9-bit elements": "4 / 132 ( 3 % )",
    "Total PLLs": "0 / 4 ( 0 % )",
}


def panel(title, rows):
    body = "".join("; " + " ; ".join(row) + " ;\n" for row in rows)
    return f"+{RULE}+\n; {title}   ;\n+---+---+\n{body}+---+---+\n\n\n"


def _facts(kind, status, date, revision, device, counts):
    return {
        f"{kind} Status": f"{status} - {date}",
        "Quartus Prime Version": "20.1.1 Build 1 11/11/2020 SJ Lite Edition",
        "Revision Name": revision,
        "Top-level Entity Name": "core",
        **(device or ALM_DEVICE),
        **(counts or ALM_COUNTS),
    }


def summary(kind="Fitter", *, status="Successful", date=NOON, revision="a", device=0, counts=0):
    facts = _facts(kind, status, date, revision, device, counts)
    return "".join(f"{label} : {value}\n" for label, value in facts.items())


def _opening(kind, date):
    return f"{kind} report for a\n{date}\nQuartus Prime Version 20.1.1 Build 1\n\n\n"


def report(
    kind="Fitter",
    *,
    status="Successful",
    device=None,
    counts=None,
    details: Sequence[tuple[str, str]] = (),
    steps=("Analysis & Synthesis", "Fitter"),
    log="",
):
    facts = _facts(kind, status, NOON, "a", device, counts)
    text = _opening(kind, NOON) + panel(f"{kind} Summary", facts.items())
    if kind == "Flow":
        elapsed = panel("Flow Elapsed Time", [(step, "00:00:09") for step in steps])
        return text + elapsed + "------------\n; Flow Log ;\n------------\n"
    usage = panel(f"{kind} Resource Usage Summary", details)
    return text + usage + f"+---+\n; {kind} Messages ;\n+---+\n{log}\n"


def sta(*, corners=None, hold="0.150", device=None, date=LATER, log=""):
    """`corners` maps a corner to rows of Fmax, Restricted Fmax and clock."""
    corners = corners or {
        "Slow 1100mV 85C Model ": [(160.5, 160.5, "sys_clk")],
        "Slow 1100mV 0C Model ": [(150.25, 150.25, "sys_clk")],
    }
    family, part = (device or ALM_DEVICE).values()
    facts = {
        "Quartus Prime Version": "Version 20.1.1 Build 1",
        "Revision Name": "a",
        "Device Family": family,
        "Device Name": part,
    }
    text = _opening("Timing Analyzer", date) + panel("Timing Analyzer Summary", facts.items())
    text += panel("Clocks", [("Clock Name", "Targets"), ("sys_clk", "{ clk }")])
    for corner, rows in corners.items():
        cells = [(f"{free} MHz", f"{limited} MHz", name, "") for free, limited, name in rows]
        heading = ("Fmax", "Restricted Fmax", "Clock Name", "Note")
        text += panel(f"{corner}Fmax Summary", [heading, *cells])
    text += panel("Fast 1100mV 0C Model Hold Summary", [("Clock", "Slack"), ("sys_clk", hold)])
    ending = "Info: Quartus Prime Timing Analyzer was successful. 0 errors\n"
    return text + f"+---+\n; Timing Analyzer Messages ;\n+---+\n{log}\n{ending}"
