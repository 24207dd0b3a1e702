"""Has Yosys read Verilog and SystemVerilog, and explains it when that fails."""

import re
from dataclasses import dataclass, replace

from athena.flow.diagnostics import Complaint, first_complaint, place_in_sources, place_of_text
from athena.flow.runner import StageRunner, explain
from athena.flow.stage import Stage, StageRun
from athena.flow.templates import render_bytes
from athena.model.core import Core, Hdl
from athena.model.errors import InputError, RunFailure
from athena.model.target import Target
from athena.toolchain.tools import find_tool

_ELABORATION = "elaborate/elaborate.ys.j2"
_GENERATED = {
    "slang.f": "elaborate/slang.f.j2",
    "parameters.f": "elaborate/parameters.f.j2",
    "athena_defines.v": "elaborate/defines.v.j2",
    "athena_probe.v": "elaborate/probe.v.j2",
}
TEMPLATES = [_ELABORATION, *_GENERATED.values()]
_UNKNOWN_MODULE = re.compile(r"Module '([^']+)' .* not part of the design|unknown module '([^']+)'")
_MISSING_FILE = re.compile(r"open (?:include )?file '([^']+)'|^'([^']+)': No such file")


@dataclass(frozen=True)
class Reader:
    """A way for Yosys to read a core that is all Verilog by now."""

    hdl: Hdl
    black_boxes: str
    front_end: str = "verilog"
    primitives: tuple[str, ...] = ()
    wrappers: str | None = None

    def files(self, script: str, keeps_modules: bool = False, **extra: object) -> dict[str, bytes]:
        """A stage's files, with the template `script`, which includes read.ys, as script.ys."""
        variables = extra | {
            "hdl": self.hdl,
            "front_end": self.front_end,
            "primitives": self.primitives,
            "wrappers": self.wrappers,
            "has_black_boxes": bool(self.black_boxes),
            "keeps_modules": keeps_modules,
        }
        templates = _GENERATED | {"script.ys": script}
        generated = {name: render_bytes(source, **variables) for name, source in templates.items()}
        return self.hdl.contents | generated | {"athena_black_boxes.v": self.black_boxes.encode()}


def read_hdl(
    core: Core, reader: Reader, target: Target, stages: StageRunner
) -> tuple[StageRun, Reader]:
    """Yosys's own front end reads Verilog, and slang reads SystemVerilog, even in a .v file."""
    is_verilog = not any(source.name.endswith((".sv", ".svh")) for source in reader.hdl.sources)
    last_failures = []
    for front_end in ("verilog", "slang") if is_verilog else ("slang",):
        # Primitives come only on demand, since users have modules named DFF and ALU too.
        for primitives, wrappers in (((), None), (target.primitives, target.wrappers_template)):
            reader = replace(reader, front_end=front_end, primitives=primitives, wrappers=wrappers)
            if (run := stages.attempt(_stage(reader))).ok:
                return run, reader
            complaint = _complaint_of(run)
            if not _UNKNOWN_MODULE.search(complaint.text):
                break
        last_failures.append(complaint)
        # slang reads more than Yosys does, and names the parameter that cannot be set.
        if not re.search("syntax error|defparam", complaint.text):
            break
    raise InputError(_describe(core, target, _most_telling(last_failures[0], last_failures[-1])))


def _stage(reader: Reader) -> Stage:
    return Stage(
        name="elaborate",
        title="reading the HDL",
        script="yosys -s script.ys",
        tools={"yosys": find_tool("yosys")},
        files=reader.files(_ELABORATION),
        outputs=("core.il", "core.json", "drivers.json"),
        lasting_failure="ERROR:",
    )


def _complaint_of(run: StageRun) -> Complaint:
    if complaint := first_complaint(run.log):
        return complaint
    raise RunFailure(f"reading the HDL failed: {explain(run)}")


def _most_telling(verilog: Complaint, slang: Complaint) -> Complaint:
    """slang explains better, unless it tripped earlier, on a name that SystemVerilog reserves."""
    is_earlier = slang.file == verilog.file and (slang.line or 0) < (verilog.line or 0)
    # A missing ; or ) is blamed on the line that lacks it, and not on the next.
    return verilog if is_earlier and not slang.text.startswith("expected '") else slang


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
            f"no primitive of {target.name}. A black box has no area: add its file to 'sources'."
        )
    if place and re.search(r"parameter '\w+' does not exist in", text):
        text += ". A primitive takes parameters only if no source is SystemVerilog"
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
