"""Synthesizes a core alone, counts its area, and joins it to its harness."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from athena.flow.elaborate import Elaboration
from athena.flow.fpga.area import count_usage, weigh
from athena.flow.fpga.harness import Harness, plan_harness
from athena.flow.netlist import Cell, Netlist, pins, read_netlist
from athena.flow.runner import StageRunner, explain
from athena.flow.stage import Artifact, Stage
from athena.flow.sums import with_adder_trees
from athena.flow.templates import render_bytes
from athena.locations import shown
from athena.model.errors import RunFailure, list_some
from athena.model.options import SynthOptions
from athena.model.target import Target, Usage
from athena.toolchain.tools import find_tool

_GENERATED = {
    "synth.ys": "fpga/synth.ys.j2",
    "harness.v": "fpga/harness.v.j2",
    "core_stub.v": "fpga/core_stub.v.j2",
}
TEMPLATES = list(_GENERATED.values())
_CANNOT_START_SO = "unsupported initial value and async reset value combination"
_START_WARNING = (
    "a register of this family cannot start at another value than that of its asynchronous reset, "
    "so such registers lost their initial values."
)


@dataclass(frozen=True)
class Synthesis:
    netlist: Netlist
    core_netlist: Artifact
    harnessed_netlist: Artifact
    harness: Harness
    usage: Usage
    harness_usage: Usage
    cell_counts: dict[str, int]
    warnings: tuple[str, ...]
    drops_initial_values: bool
    keeps_latches: bool


def synthesize(
    rtl: Elaboration, target: Target, options: SynthOptions, stages: StageRunner
) -> Synthesis:
    harness = plan_harness(rtl.built_ports, rtl.clocks)
    variables = {"target": target, "options": options, "harness": harness, "ports": rtl.built_ports}
    core: dict[str, bytes | Artifact] = {"core.il": rtl.rtlil}
    if options.adders == "tree":
        core = with_adder_trees(rtl.rtlil, stages)
    run = stages.attempt(_stage(core, variables | {"drops_initial_values": False}))
    if drops_initial_values := not run.ok and _CANNOT_START_SO in run.log:
        run = stages.attempt(_stage(core, variables | {"drops_initial_values": True}))
    if not run.ok:
        raise RunFailure(f"synthesis failed: {explain(run)}")
    if "Driver-driver conflict" in run.log:
        raise RunFailure(
            "Yosys gave one net two drivers and settled it with a constant, so the netlist is not "
            f"the core. Removing a 'keep' attribute may help. See {shown(run.folder / 'log')}"
        )
    netlist = read_netlist(run.read("core.json"))
    usage = count_usage(netlist, target)
    _check_no_loop(netlist, target)
    harness_cells = json.loads(run.read("harness_stat.json"))["design"]["num_cells_by_type"]
    return Synthesis(
        netlist=netlist,
        core_netlist=run.artifact("core.json"),
        harnessed_netlist=run.artifact("top.json"),
        harness=harness,
        usage=usage,
        # The rest are pads, clock buffers and the core's black box.
        harness_usage=weigh({t: n for t, n in harness_cells.items() if target.usage_of(t)}, target),
        cell_counts=dict(sorted(netlist.cell_counts().items())),
        warnings=_check_outputs_survive(rtl, netlist) + (_START_WARNING,) * drops_initial_values,
        drops_initial_values=drops_initial_values,
        keeps_latches=_keeps_latches(rtl, netlist),
    )


def _stage(core: Mapping[str, bytes | Artifact], variables: Mapping[str, object]) -> Stage:
    generated = {name: render_bytes(template, **variables) for name, template in _GENERATED.items()}
    return Stage(
        name="synth",
        title="synthesis",
        script="yosys -s synth.ys",
        tools={"yosys": find_tool("yosys")},
        files={**core, **generated},
        outputs=("core.json", "top.json", "harness_stat.json"),
        lasting_failure=_CANNOT_START_SO,
    )


def _keeps_latches(rtl: Elaboration, netlist: Netlist) -> bool:
    """Conditions that cover every case look like a latch until synthesis works them out."""
    feedback = {bit for p in netlist.ports_of("input") if p.name not in rtl.ports for bit in p.bits}
    outputs = (bit for port in netlist.ports_of("output") for bit in port.bits)
    return bool(feedback and feedback & netlist.cone(outputs))


def _check_no_loop(netlist: Netlist, target: Target) -> None:
    """nextpnr can follow a loop for ever. It finds those through cells of several outputs."""

    def is_plain_logic(cell: Cell) -> bool:
        resources = set(target.usage_of(cell["type"]) or ())
        is_clocked = any("CK" in pin or "CLK" in pin for pin in cell["connections"])
        return resources <= {"luts"} and not is_clocked and len(list(pins(cell, "output"))) == 1

    alike: dict[tuple[str, ...], list[Cell]] = {}
    for cell in netlist.cells:
        alike.setdefault((cell["type"], *cell["connections"]), []).append(cell)
    plain = (cell for cells in alike.values() if is_plain_logic(cells[0]) for cell in cells)
    if loop := netlist.find_loop(plain):
        names = list_some(dict.fromkeys(f"'{netlist.name_of(bit)}'" for bit in loop))
        raise RunFailure(
            f"a combinational loop runs through {names}, so the core has no frequency. "
            "Break it with a register, or assign the signal in every branch."
        )


def _check_outputs_survive(rtl: Elaboration, netlist: Netlist) -> tuple[str, ...]:
    def is_constant(bit: int | str) -> bool:
        driver = netlist.drivers.get(bit)
        return isinstance(bit, str) or (driver is not None and not any(pins(driver, "input")))

    outputs = [port for port in netlist.ports_of("output") if port.name in rtl.ports]
    constant = [port.name for port in outputs if all(map(is_constant, port.bits))]
    if len(constant) == len(outputs):
        raise RunFailure(
            f"synthesis left nothing: every output ({list_some(constant)}) is a constant. "
            "Look for a signal that is never driven, or an enable that is tied off."
        )
    return tuple(
        f"output '{name}' became a constant in synthesis, and the logic behind it is gone."
        for name in constant
        if any(isinstance(bit, int) for bit in rtl.ports[name].bits)
    )
