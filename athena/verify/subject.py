"""What a simulation runs: a core's RTL, or a netlist made from it, as Verilog."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from athena.flow.elaborate import Elaboration
from athena.flow.netlist import MODULE
from athena.flow.runner import StageRunner
from athena.flow.stage import Artifact, Stage
from athena.flow.templates import render_bytes
from athena.model.target import Target
from athena.toolchain.tools import find_tool

_NO_SIMULATOR = b"`undef VERILATOR\n`undef VERILATOR_TIMING\n`undef verilator\n`undef verilator3\n"


@dataclass(frozen=True, kw_only=True)
class Subject:
    noun: str
    top: str
    parameters: Mapping[str, object] = field(default_factory=dict)
    sources: Mapping[str, bytes | Artifact]  # in the order of compilation
    includes: Mapping[str, bytes] = field(default_factory=dict)
    data: Mapping[str, bytes] = field(default_factory=dict)
    strict_verilog: bool = False  # .v files may use the names that SystemVerilog reserves

    @property
    def stage_prefix(self) -> str:
        return "netlist" if self.noun == "netlist" else "rtl"


def source_subject(rtl: Elaboration) -> Subject:
    """The Verilog that Yosys read. It lacks the models of any primitives."""
    hdl = rtl.reader.hdl
    defines = {"athena_defines.v": _NO_SIMULATOR + render_bytes("elaborate/defines.v.j2", hdl=hdl)}
    return Subject(
        noun="translated VHDL" if rtl.is_translated else "RTL",
        top=hdl.top,
        parameters=hdl.parameters,
        sources=defines | {file.name: file.content for file in hdl.sources},
        includes={file.name: file.content for file in hdl.includes},
        data={file.name: file.content for file in hdl.data},
        strict_verilog=rtl.reader.front_end == "verilog",
    )


def rtl_subject(rtl: Elaboration, target: Target, stages: StageRunner) -> Subject:
    source = source_subject(rtl)
    # Only Yosys knows where the models of primitives are.
    return (
        netlist_subject(rtl.rtlil, rtl, target, stages, source.noun)
        if rtl.reader.primitives
        else source
    )


def netlist_subject(
    netlist: Artifact, rtl: Elaboration, target: Target, stages: StageRunner, noun: str = "netlist"
) -> Subject:
    name = netlist.path.name
    script = render_bytes(
        "simulate/export.ys.j2", netlist=name, target=target, latches=rtl.findings.latches
    )
    run = stages.run(
        Stage(
            name="export",
            title=f"adding cell models to the {noun}",
            script="yosys -s export.ys",
            tools={"yosys": find_tool("yosys")},
            files={name: netlist, "export.ys": script},
            outputs=("netlist.v",),
        )
    )
    return Subject(noun=noun, top=MODULE, sources={"netlist.v": run.artifact("netlist.v")})
