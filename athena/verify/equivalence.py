"""Proves with ABC that a netlist gives the outputs of its RTL, in every cycle and for all inputs."""

import re

from athena.flow.elaborate import Elaboration
from athena.flow.netlist import Netlist, read_netlist
from athena.flow.runner import StageRunner
from athena.flow.stage import Artifact, OwnLimit, Stage
from athena.flow.sums import with_adder_trees
from athena.flow.templates import render_bytes
from athena.locations import shown
from athena.model.errors import RunFailure
from athena.model.options import SynthOptions
from athena.model.target import Target
from athena.toolchain.tools import find_abc, find_tool
from athena.verify.miter import miter_blif

_LIMIT = OwnLimit(300, "Vectors or a Verilog testbench would prove the netlist instead.")
_SIMULATE = "sim3 -F 64 -W 8 -R 8"
_PROVE = "dprove"
_DIFFERS = re.compile(r"was asserted in frame\s+(\d+)|NOT EQUIVALENT")


def check_equivalence(
    rtl: Elaboration, netlist: Artifact, target: Target, options: SynthOptions, stages: StageRunner
) -> None:
    """Raises RunFailure unless it is proved.

    Solvers cannot match sums that are added in another order. So the proof is against the RTL
    with its adders arranged as synthesis had them, and random simulation checks that arrangement.
    """
    source: dict[str, bytes | Artifact] = {"core.il": rtl.rtlil}
    built = _gates({"core.json": netlist}, None, target, stages)
    as_written = _gates(source, "chain", target, stages)
    _compare(as_written, built, _SIMULATE, "comparing the netlist on random inputs", stages)
    if options.adders == "tree":
        source = with_adder_trees(rtl.rtlil, stages)
    arranged = _gates(source, options.adders, target, stages)
    log, path = _compare(arranged, built, _PROVE, "proving the netlist equivalent", stages)
    if not re.search(r"Networks are equivalent|UNSATISFIABLE|Property proved", log):
        raise RunFailure(f"ABC could not decide. {_LIMIT.advice} See {path}")


def _gates(
    files: dict[str, bytes | Artifact], adders: str | None, target: Target, stages: StageRunner
) -> Netlist:
    name = next(iter(files))
    variables = {"netlist": name, "is_rtl": adders is not None, "adders": adders, "target": target}
    stage = Stage(
        name="gates",
        title=f"lowering the {'RTL' if adders else 'netlist'} to gates",
        script="yosys -s gates.ys",
        tools={"yosys": find_tool("yosys")},
        files={**files, "gates.ys": render_bytes("equivalence/gates.ys.j2", **variables)},
        outputs=("gates.json",),
    )
    return read_netlist(stages.run(stage).read("gates.json"))


def _compare(
    rtl: Netlist, netlist: Netlist, command: str, title: str, stages: StageRunner
) -> tuple[str, str]:
    stage = Stage(
        name="equivalence",
        title=title,
        script=f"abc -c 'read_blif miter.blif; strash; zero; {command}'",
        tools={"abc": find_abc()},
        files={"miter.blif": miter_blif(rtl, netlist).encode()},
        outputs=(),
        own_limit=_LIMIT,
    )
    run = stages.run(stage)
    path = shown(run.folder / "log")
    if differs := _DIFFERS.search(run.log):
        when = f" in step {differs[1]} from power-up" if differs[1] else ""
        raise RunFailure(
            f"an output differs{when}. That can also come from an 'x' in the RTL, or a register "
            f"with no initial value. See {path}"
        )
    return run.log, path
