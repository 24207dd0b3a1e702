"""Builds a simulator from a driver and a core, and runs it."""

from collections.abc import Mapping
from dataclasses import dataclass

from athena.flow.diagnostics import first_complaint, place_in_sources
from athena.flow.elaborate import Elaboration
from athena.flow.netlist import MODULE
from athena.flow.runner import StageRunner, explain
from athena.flow.stage import Artifact, Stage
from athena.flow.templates import render, render_bytes
from athena.model.core import Core
from athena.model.errors import RunFailure
from athena.model.target import Target
from athena.toolchain.tools import COMPILER, Tool, find_tool


@dataclass(frozen=True)
class Subject:
    """What a driver drives: a core's RTL, or a netlist made from it."""

    noun: str
    top: str
    parameters: Mapping[str, object]
    sources: Mapping[str, bytes | Artifact]  # in the order of compilation
    includes: Mapping[str, bytes]
    data: Mapping[str, bytes]
    strict_verilog: bool


def rtl_subject(core: Core, rtl: Elaboration, target: Target, stages: StageRunner) -> Subject:
    if rtl.reader.primitives:  # only Yosys knows where their models are
        return netlist_subject(rtl.rtlil, target, stages, noun="RTL")
    defines = {"athena_defines.v": render_bytes("elaborate/defines.v.j2", hdl=core.hdl)}
    return Subject(
        noun="RTL",
        top=core.descriptor.top,
        parameters=core.hdl.parameters,
        sources=defines | {file.name: file.content for file in core.hdl.sources},
        includes={file.name: file.content for file in core.hdl.includes},
        data={file.name: file.content for file in core.hdl.data},
        strict_verilog=rtl.reader.front_end == "verilog",
    )


def netlist_subject(
    netlist: Artifact, target: Target, stages: StageRunner, noun: str = "netlist"
) -> Subject:
    name = netlist.path.name
    script = render_bytes("simulate/export.ys.j2", netlist=name, target=target)
    run = stages.run(
        Stage(
            name=f"{noun.lower()}-export",
            title=f"adding cell models to the {noun}",
            script="yosys -s export.ys",
            tools={"yosys": find_tool("yosys")},
            files={name: netlist, "export.ys": script},
            outputs=("netlist.v",),
        )
    )
    return Subject(noun, MODULE, {}, {"netlist.v": run.artifact("netlist.v")}, {}, {}, False)


def simulate(
    core: Core, subject: Subject, driver: bytes, stimulus: bytes, stages: StageRunner
) -> str:
    """The driver's trace."""
    simulator = _build(core, subject, driver, stages)
    run = stages.run(
        Stage(
            name=f"{subject.noun.lower()}-simulate",
            title=f"simulating the {subject.noun}",
            script="./simulator +verilator+rand+reset+2 +verilator+seed+1",
            tools={},
            files={**subject.data, "simulator": simulator, "stimulus.txt": stimulus},
            outputs=("trace.txt",),
        )
    )
    return run.read("trace.txt")


def _build(core: Core, subject: Subject, driver: bytes, stages: StageRunner) -> Artifact:
    tools = {"verilator": find_tool("verilator"), "cxx": find_tool(COMPILER)}
    run = stages.attempt(
        Stage(
            name=f"{subject.noun.lower()}-build",
            title=f"compiling the {subject.noun}",
            script=render(
                "simulate/build.sh.j2",
                sources=list(subject.sources),
                strict_verilog=subject.strict_verilog,
            ),
            tools=tools,
            files={
                **subject.sources,
                **subject.includes,
                "athena_driver.sv": driver,
                "main.cpp": render_bytes("simulate/main.cpp"),
                "runtime.o": _runtime(tools, stages),
            },
            outputs=("simulator",),
        )
    )
    if run.ok:
        return run.artifact("simulator")
    complaint = first_complaint(run.log)
    if complaint and (place := place_in_sources(core, complaint.file, complaint.line)):
        raise RunFailure(f"{place}: Verilator cannot simulate this: {complaint.text}.")
    raise RunFailure(f"compiling the {subject.noun} failed: {explain(run)}")


def _runtime(tools: dict[str, Tool], stages: StageRunner) -> Artifact:
    """Verilator's library takes longer to compile than most cores, and is the same for all."""
    stage = Stage(
        name="runtime",
        title="compiling Verilator's library",
        script=render("simulate/runtime.sh.j2"),
        tools=tools,
        outputs=("runtime.o",),
    )
    return stages.run(stage).artifact("runtime.o")
