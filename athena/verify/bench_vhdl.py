"""Prepares a VHDL testbench, which GHDL runs on the core's own sources."""

import re
from dataclasses import replace

from athena.flow.runner import StageRunner
from athena.flow.stage import Stage
from athena.flow.templates import render
from athena.flow.vhdl import ghdl
from athena.model.core import Core, Hdl, InputFile
from athena.model.errors import InputError, RunFailure
from athena.toolchain.tools import find_tool
from athena.verify.enclosure import other_parameters, unrelated

_ENTITY = re.compile(r"(?m)^( *)ghdl_rtik_entity, .*: (\w+)\n((?:\1 .*\n)*)")
_UNSET_INTEGER = re.compile(r"(?i)(\bsignal\s[\w\s,]+:|:\s*out\s)\s*integer(?=\s*[;)])")
_GENERIC = re.compile(r"ghdl_rtik_generic, [^;]*; (\w+): .*? := (.*)")
_UNBOUND = re.compile(
    r"(?m)^( *)ghdl_rtik_instance, .*: (\w+)\n\1 ghdl_rtik_component: (\w+)\n(?!\1 )"
)


def vhdl_bench_stage(core: Core, bench: Hdl, stages: StageRunner) -> Stage:
    if core.hdl.verilog or bench.verilog:
        raise InputError(
            f"{core.places.of('testbench')}: a VHDL testbench cannot run with Verilog sources. "
            "Use a Verilog testbench, or vectors."
        )
    key = ("testbench", "parameters")
    files, flags = ghdl.with_generics(
        core,
        (*map(_starting_at_zero, core.hdl.vhdl), *bench.vhdl),
        bench.top,
        bench.parameters,
        key,
    )
    files, core_flags = ghdl.with_generics(
        core, files, core.hdl.top, core.hdl.parameters, ("parameters",)
    )
    libraries = {name: file.library for file in files for name in map(str.lower, file.modules)}
    data = {file.name: file.content for file in bench.data}

    def stage(name: str, title: str, setup: ghdl.Setup, outputs: tuple[str, ...]) -> Stage:
        script = render(
            "vhdl/bench.sh.j2",
            setup=setup,
            bench=(libraries[bench.top.lower()], bench.top, flags),
            core=(libraries[core.hdl.top.lower()], core.hdl.top, core_flags),
            is_outline=bool(outputs),
        )
        tools = {"ghdl": find_tool("ghdl")}
        return Stage(
            name=name,
            title=title,
            script=script,
            tools=tools,
            files=setup.contents | data,
            outputs=outputs,
            lasting_failure=ghdl.LASTING_FAILURE if outputs else None,
        )

    def outline(setup: ghdl.Setup) -> Stage:
        title = f"reading the testbench as VHDL-{setup.standard}"
        return stage("outline", title, setup, ("bench.txt", "core.txt"))

    # A bench may well be newer than its core.
    standards = dict.fromkeys([core.hdl.vhdl_standard or ghdl.STANDARDS[0], *ghdl.STANDARDS])
    run, setup = ghdl.run_ghdl(core, files, list(standards), outline, stages)
    _check_holds_core(core, bench, run.read("bench.txt"), run.read("core.txt"))
    return stage("rtl-bench-simulate", "running the testbench", setup, ())


def _starting_at_zero(file: InputFile) -> InputFile:
    """An integer signal with no initial value starts at -2^31, where arithmetic on it overflows
    in the first instant. Only GHDL minds that. In hardware it starts at zero."""
    return replace(file, content=_UNSET_INTEGER.sub(r"\g<0> := 0", file.text).encode())


def _check_holds_core(core: Core, bench: Hdl, of_bench: str, of_core: str) -> None:
    if not _ENTITY.search(of_bench):
        return  # it does not even elaborate, and the run will say why
    if unbound := _UNBOUND.search(of_bench):
        raise RunFailure(
            f"{core.places.of('testbench')}: instance '{unbound[2]}' of '{unbound[3]}' has no "
            "entity, so it would do nothing in simulation. Add its file to the testbench's sources."
        )
    instances, alone = (_generics_of(core.hdl.top, dump) for dump in (of_bench, of_core))
    if not instances:
        raise unrelated(core, "testbench", bench)
    # An entity with an unconstrained port cannot be elaborated alone.
    stated = {name.lower(): str(value).lower() for name, value in core.hdl.parameters.items()}
    built = alone[0] if alone else {k: v for k, v in stated.items() if v.lstrip("-").isdigit()}
    differences = [
        [f"{name}={value}" for name, value in theirs.items() if built.get(name, value) != value]
        for theirs in instances
    ]
    if all(differences):
        raise other_parameters(core, "testbench", differences[0])


def _generics_of(entity: str, dump: str) -> list[dict[str, str]]:
    blocks = _ENTITY.findall(dump)
    return [dict(_GENERIC.findall(body)) for _, name, body in blocks if name == entity.lower()]
