"""Reads nextpnr's JSON report."""

import json
from dataclasses import dataclass
from typing import Any

from athena.flow.fpga.harness import MAIN_CLOCK


@dataclass(frozen=True)
class Report:
    fmax_mhz: float | None  # of the harness's main clock
    stray_clocks: tuple[str, ...]  # timed domains that come from no pin
    critical_path: list[dict[str, Any]]
    packed_cells: dict[str, int]  # core and harness together


def read_report(text: str, clock_pins: tuple[str, ...]) -> Report:
    report = json.loads(text)
    # A clock goes by the name of its net, to which each family's buffers add something.
    achieved = [clock["achieved"] for net, clock in report["fmax"].items() if MAIN_CLOCK in net]
    paths = [
        [_segment(segment) for segment in path["path"]]
        for path in report["critical_paths"]
        if MAIN_CLOCK in path["from"] and MAIN_CLOCK in path["to"]
    ]
    # A second clock may go by a name from inside the core, so only a surplus of names is stray.
    unnamed = tuple(net for net in report["fmax"] if "athena_" not in net)
    unseen_pins = [pin for pin in clock_pins[1:] if not any(pin in net for net in report["fmax"])]
    return Report(
        fmax_mhz=round(min(achieved), 2) if achieved else None,
        stray_clocks=unnamed if len(unnamed) > len(unseen_pins) else (),
        critical_path=max(paths, key=lambda path: sum(s["delay_ns"] for s in path), default=[]),
        packed_cells={
            cell: use["used"] for cell, use in report["utilization"].items() if use["used"]
        },
    )


def _segment(segment: dict[str, Any]) -> dict[str, Any]:
    return {
        "kind": segment["type"],
        "delay_ns": round(segment["delay"], 3),
        "cell": segment["to"]["cell"],
        "net": segment.get("net") or None,
    }
