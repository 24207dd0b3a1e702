"""Proves with ABC that a netlist gives its RTL's outputs, in every cycle and for all inputs."""

import re

from athena.flow.elaborate import Elaboration
from athena.flow.netlist import Netlist, read_netlist
from athena.flow.runner import StageRunner
from athena.flow.stage import Artifact, OwnLimit, Stage, StageRun
from athena.flow.sums import with_adder_trees
from athena.flow.templates import render_bytes
from athena.locations import shown
from athena.model.errors import RunFailure, WrongAnswer
from athena.model.options import SynthOptions
from athena.model.target import Target
from athena.toolchain.tools import find_abc, find_tool
from athena.verify.miter import miter_blif, starts_undefined

_LIMIT = OwnLimit(300, "Vectors or a Verilog testbench would prove the netlist instead.")
_SIMULATE = "sim3 -F 64 -W 8 -R 8"
_PROVE = "dprove"
_WARM_UP = "cycle -F 4096; zero; "
_WARM_UP_WARNING = (
    "the core has no initial values, and its netlist powers up in another state than its RTL. "
    "Equivalence is proved from the states that 4,096 cycles of random inputs leave."
)
_DIFFERS = re.compile(r"was asserted in frame|NOT EQUIVALENT")


def check_equivalence(
    rtl: Elaboration, netlist: Artifact, target: Target, options: SynthOptions, stages: StageRunner
) -> list[str]:
    """Raises RunFailure unless it is proved. Gives any limits of the proof, as warnings.

    Solvers cannot match sums that are added in another order. So the proof is against the RTL
    with its adders arranged as synthesis had them, and random simulation checks that arrangement.
    """
    source: dict[str, bytes | Artifact] = {"core.il": rtl.rtlil}
    built = _gates({"core.json": netlist}, None, target, stages)
    as_written = _gates(source, "as written", target, stages)
    if options.adders == "tree":
        source = with_adder_trees(rtl.rtlil, stages)
    arranged = _gates(source, options.adders, target, stages)

    def prove_from(start: str) -> None:
        _compare(as_written, built, start + _SIMULATE, "comparing on random inputs", stages)
        run = _compare(arranged, built, start + _PROVE, "proving the netlist equivalent", stages)
        if "Networks are equivalent" not in run.log:
            log = shown(run.folder / "log")
            raise RunFailure(f"ABC could not decide. {_LIMIT.advice} See {log}")

    try:
        prove_from("")
    except WrongAnswer:
        # A phase that begins with initial values may never return, and warming up would skip it.
        # With none, all that the RTL defines follows from inputs that can come at any time.
        if not starts_undefined(arranged):
            raise
        prove_from(_WARM_UP)
        return [_WARM_UP_WARNING]
    return []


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
    rtl: Netlist, netlist: Netlist, commands: str, title: str, stages: StageRunner
) -> StageRun:
    stage = Stage(
        name="equivalence",
        title=title,
        script=f"abc -c 'read_blif miter.blif; strash; zero; {commands}'",
        tools={"abc": find_abc()},
        files={"miter.blif": miter_blif(rtl, netlist).encode()},
        outputs=(),
        own_limit=_LIMIT,
    )
    run = stages.run(stage)
    if _DIFFERS.search(run.log):
        raise WrongAnswer(
            "an output differs. That can also come from an 'x' in the RTL, or a register that is "
            f"never reset. See {shown(run.folder / 'log')}"
        )
    return run
