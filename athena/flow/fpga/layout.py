"""Places and routes a harnessed core, on the smallest device that manages it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from athena.flow.fpga.devices import Candidate
from athena.flow.fpga.report import Report, read_report
from athena.flow.fpga.synthesis import Synthesis
from athena.flow.fpga.watch import RouterWatch
from athena.flow.runner import StageRunner, explain
from athena.flow.stage import Artifact, Stage, StageRun
from athena.flow.templates import render, render_bytes
from athena.model.errors import InputError, RunFailure, ToolUnavailable, list_some
from athena.model.options import PnrOptions
from athena.model.target import Device, Target
from athena.toolchain.tools import find_tool

TEMPLATES = ["fpga/nextpnr.sh.j2"]
_OUT_OF_ROOM = (
    r"ERROR: (Unable to (place|find)|[Ff]ailed to (place|expand|route|find a route)|Routing design)"
)
_PLACED = re.compile(r"(?m)^Info: (Routing|Running router)")
_HOLD_VIOLATION = re.compile(r"Hold/min time violation")


@dataclass(frozen=True)
class LayoutRequest:
    target: Target
    synthesis: Synthesis
    options: PnrOptions
    seed: int
    route: bool


@dataclass(frozen=True)
class Layout:
    report: Report
    violates_hold: bool
    passed_over: tuple[str, ...]  # why each smaller device did not do


def place_and_route(
    request: LayoutRequest,
    candidates: list[Candidate],
    stages: StageRunner,
    on_device: Callable[[Device], None],
) -> Layout:
    passed_over: list[str] = []
    congested_dies = set()
    for candidate in candidates:
        if (die := candidate.device.die or candidate.device.name) in congested_dies:
            continue
        on_device(candidate.device)
        run = stages.attempt(_stage(request, candidate))
        if run.ok:
            violates_hold = request.route and bool(_HOLD_VIOLATION.search(run.log))
            report = read_report(run.read("report.json"), request.synthesis.harness.clock_pins)
            return Layout(report, violates_hold, tuple(passed_over))
        passed_over.append(f"{candidate.device.name}: {explain(run)}")
        if got_placed(run):
            congested_dies.add(die)
        if not run.verdict and not re.search(_OUT_OF_ROOM, run.log):
            break
    raise RunFailure(f"place and route failed on {passed_over[-1]}{_advice(request, run)}")


def _advice(request: LayoutRequest, run: StageRun) -> str:
    if not (run.verdict and got_placed(run)):
        return ""
    spread = "a lower options.pnr.density, " * request.target.has_density
    return f"\nThe core has too many wires for its area. Try {spread}another --seed or family."


def missing_router(target: Target, synthesis: Synthesis, stages: StageRunner) -> str | None:
    """Why a run on this target must end with its area, if it must."""
    if target.router is None:
        return f"there is no open router for {target.name}"
    if cells := list(filter(target.is_unplaceable, synthesis.cell_counts)):
        return f"nextpnr can neither time nor reliably place {list_some(cells)} on {target.name}"
    if target.router_is_optional:
        try:
            stages.install(find_tool(target.router))
        except ToolUnavailable as error:
            return f"no router could be had: {' '.join(str(error).split()).rstrip('.')}"
    return None


def got_placed(run: StageRun) -> bool:
    return run.name == "pnr" and bool(_PLACED.search(run.log))


def _stage(request: LayoutRequest, candidate: Candidate) -> Stage:
    target, device = request.target, candidate.device
    assert target.router is not None
    files: dict[str, bytes | Artifact] = {"top.json": request.synthesis.harnessed_netlist}
    if target.pins_template:
        needed = request.synthesis.harness.pins
        if missing := [port for port in needed if port not in device.pins]:
            raise InputError(
                f"target {target.name}: add '{missing[0]}' to the pins of {device.name}."
            )
        pins = {port: device.pins[port] for port in needed}
        files["pins.txt"] = render_bytes(target.pins_template, pins=pins)
    return Stage(
        name="pnr",
        title=f"{'place and route' if request.route else 'placement'} on {device.name}",
        script=render(
            TEMPLATES[0],
            target=target,
            device=device,
            options=request.options,
            seed=request.seed,
            route=request.route,
        ),
        tools={"nextpnr": find_tool(target.router)},
        files=files,
        outputs=("report.json",),
        watch=RouterWatch(candidate, target.packed_resources),
        lasting_failure=_OUT_OF_ROOM,
    )
