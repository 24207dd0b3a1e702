"""Builds a simulator with Verilator."""

from typing import Literal

from athena.flow.diagnostics import first_complaint, place_in_sources
from athena.flow.runner import StageRunner, explain
from athena.flow.stage import Artifact, Stage, StageRun
from athena.flow.templates import render, render_bytes
from athena.model.core import Core
from athena.model.errors import InputError, RunFailure
from athena.toolchain.tools import COMPILER, Tool, find_tool
from athena.verify.subject import Subject

# A driver is clocked from outside. A bench keeps its own time.
Kind = Literal["driver", "bench"]


def build_simulator(
    core: Core, subject: Subject, kind: Kind, top_module: bytes, stages: StageRunner
) -> Artifact:
    """`top_module` is athena_top, which instantiates the subject."""
    tools = {"verilator": find_tool("verilator"), "cxx": find_tool(COMPILER)}
    noun = subject.noun + " with its testbench" * (kind == "bench")
    run = stages.attempt(
        Stage(
            name=f"{subject.stage_prefix}-{kind}-build",
            title=f"compiling the {noun}",
            script=render("simulate/build.sh.j2", subject=subject, is_bench=kind == "bench"),
            tools=tools,
            files={
                **subject.sources,
                **subject.includes,
                "athena_top.sv": top_module,
                "main.cpp": render_bytes(f"simulate/{kind}_main.cpp"),
                "runtime.o": _runtime(tools, kind, stages),
            },
            outputs=("simulator",),
        )
    )
    if not run.ok:
        raise refusal(core, run, f"compiling the {noun}")
    return run.artifact("simulator")


def refusal(core: Core, run: StageRun, action: str) -> InputError | RunFailure:
    complaint = first_complaint(run.log)
    if complaint and (place := place_in_sources(core, complaint.file, complaint.line)):
        kind = InputError if "syntax error" in complaint.text else RunFailure
        return kind(f"{place}: Verilator cannot simulate this: {complaint.text}.")
    return RunFailure(f"{action} failed: {explain(run)}")


def _runtime(tools: dict[str, Tool], kind: Kind, stages: StageRunner) -> Artifact:
    """Verilator's library takes longer to compile than most cores, and is the same for all."""
    stage = Stage(
        name="runtime",
        title="compiling Verilator's library",
        script=render("simulate/runtime.sh.j2", is_bench=kind == "bench"),
        tools=tools,
        outputs=("runtime.o",),
    )
    return stages.run(stage).artifact("runtime.o")
