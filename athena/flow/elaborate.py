"""Reads a core's HDL with Yosys, which is where mistakes in it and in the descriptor show."""

import re
from dataclasses import dataclass

from athena.flow.checks import Findings, check_rtl
from athena.flow.clocks import Clocks, find_clocks
from athena.flow.diagnostics import Complaint, first_complaint, place_in_sources, place_of_text
from athena.flow.netlist import Netlist, Port
from athena.flow.runner import StageRunner, explain
from athena.flow.stage import Artifact, Stage, StageRun
from athena.flow.templates import render_bytes
from athena.model.core import Core
from athena.model.errors import InputError, RunFailure, suggest
from athena.model.target import Target
from athena.toolchain.tools import find_tool
from athena.verilog_text import declared

_GENERATED = {
    "elaborate.ys": "elaborate/elaborate.ys.j2",
    "slang.f": "elaborate/slang.f.j2",
    "parameters.f": "elaborate/parameters.f.j2",
    "athena_defines.v": "elaborate/defines.v.j2",
    "athena_probe.v": "elaborate/probe.v.j2",
}
TEMPLATES = list(_GENERATED.values())
_UNKNOWN_MODULE = re.compile(r"Module '([^']+)' .* not part of the design|unknown module '([^']+)'")
_MISSING_FILE = re.compile(r"open (?:include )?file '([^']+)'|^'([^']+)': No such file")


@dataclass(frozen=True)
class Elaboration:
    rtlil: Artifact
    ports: dict[str, Port]
    clocks: Clocks
    findings: Findings
    front_end: str
    uses_primitives: bool


def elaborate(core: Core, target: Target, stages: StageRunner) -> Elaboration:
    _check_top(core)
    run, front_end, uses_primitives = _read_hdl(core, target, stages)
    netlist = Netlist(run.read("core.json"))
    findings = check_rtl(core, Netlist(run.read("drivers.json")), netlist)
    clocks = find_clocks(core, netlist)
    rtlil = run.artifact("core.il")
    return Elaboration(rtlil, netlist.ports, clocks, findings, front_end, uses_primitives)


def _read_hdl(core: Core, target: Target, stages: StageRunner) -> tuple[StageRun, str, bool]:
    """Yosys's own front end reads Verilog, and slang reads SystemVerilog, even in a .v file."""
    is_verilog = not any(source.name.endswith((".sv", ".svh")) for source in core.hdl.sources)
    last_failures = []
    for front_end in ("verilog", "slang") if is_verilog else ("slang",):
        # Primitives come only on demand, since users have modules named DFF and ALU too.
        for primitives in ((), target.primitives):
            wrappers = target.wrappers_template if primitives else None
            run = stages.attempt(_stage(core, front_end, primitives, wrappers))
            if run.ok:
                return run, front_end, bool(primitives)
            complaint = _complaint_of(run)
            if not _UNKNOWN_MODULE.search(complaint.text):
                break
        last_failures.append(complaint)
        # slang reads more than Yosys does, and names the parameter that cannot be set.
        if not re.search("syntax error|defparam", complaint.text):
            break
    raise InputError(_describe(core, target, _most_telling(last_failures[0], last_failures[-1])))


def _complaint_of(run: StageRun) -> Complaint:
    if complaint := first_complaint(run.log):
        return complaint
    raise RunFailure(f"reading the HDL failed: {explain(run)}")


def _most_telling(verilog: Complaint, slang: Complaint) -> Complaint:
    """slang explains better, unless it tripped earlier, on a name that SystemVerilog reserves."""
    is_earlier = slang.file == verilog.file and (slang.line or 0) < (verilog.line or 0)
    # A missing ; or ) is blamed on the line that lacks it, and not on the next.
    return verilog if is_earlier and not slang.text.startswith("expected '") else slang


def _stage(core: Core, front_end: str, primitives: tuple[str, ...], wrappers: str | None) -> Stage:
    variables = {"hdl": core.hdl, "top": core.descriptor.top, "primitives": primitives}
    generated = {
        name: render_bytes(template, front_end=front_end, wrappers=wrappers, **variables)
        for name, template in _GENERATED.items()
    }
    return Stage(
        name="elaborate",
        title="reading the HDL",
        script="yosys -s elaborate.ys",
        tools={"yosys": find_tool("yosys")},
        files=core.hdl.contents | generated,
        outputs=("core.il", "core.json", "drivers.json"),
        lasting_failure="ERROR:",
    )


def _check_top(core: Core) -> None:
    texts = [file.content.decode() for file in core.hdl.sources + core.hdl.includes]
    top = core.descriptor.top
    modules = [name for text in texts for name in declared("module", text)]
    # A macro may supply a module's name, and then only the front end can tell.
    if top not in modules and not any(re.search(r"\bmodule\s+[`\\]", text) for text in texts):
        raise InputError(
            f"{core.places.of('top')}: top module '{top}' is not in the sources. "
            + suggest(top, modules, "modules")
        )


def _describe(core: Core, target: Target, complaint: Complaint) -> str:
    text = complaint.text
    place = place_in_sources(core, complaint.file, complaint.line)
    if port := re.search(r"Module '([^']+)' .* does not have a port named '([^']+)'", text):
        place = place_of_text(core, rf"\.\s*{re.escape(port[2])}\b")
        return f"{place or core.places.of('sources')}: '{port[1]}' has no port '{port[2]}'."
    if unknown := _UNKNOWN_MODULE.search(text):
        module = unknown[1] or unknown[2]
        place = place or place_of_text(core, rf"(?<![\w$]){re.escape(module)}(?![\w$])")
        return (
            f"{place or core.places.of('top')}: module '{module}' is not in the sources, and is "
            f"no primitive of {target.name}. Add its file to 'sources'."
        )
    if place and re.search(r"parameter '\w+' does not exist in", text):
        text += ". A primitive takes parameters only if all sources are plain Verilog"
    if missing := _MISSING_FILE.search(text):
        name = missing[1] or missing[2]
        place = place or place_of_text(core, re.escape(name))
        return (
            f"{place or core.places.of('sources')}: file '{name}' is not found. Correct the "
            "name, or list its folder in 'include_dirs' or the table in 'data_files'."
        )
    if place is None and (name := _refused_parameter(core, complaint)):
        return (
            f"{core.places.of('parameters', name)}: parameter '{name}' of "
            f"'{core.descriptor.top}' cannot be set: {text}."
        )
    return f"{place or core.places.of('sources')}: {text}."


def _refused_parameter(core: Core, complaint: Complaint) -> str | None:
    names = list(core.hdl.parameters)
    for name in names:
        if re.search(rf"['\\]{re.escape(name)}'", complaint.text):
            return name
    # The probe's first two lines open the module and the instance.
    index = (complaint.line or 0) - 3
    return names[index] if complaint.file == "athena_probe.v" and 0 <= index < len(names) else None
