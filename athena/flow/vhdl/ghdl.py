"""Runs GHDL on sources that were written for other tools, in whichever standard they need."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from athena import vhdl_text
from athena.flow.diagnostics import place_in_sources
from athena.flow.runner import StageRunner, explain
from athena.flow.stage import Stage, StageRun
from athena.model.core import Core, InputFile, KeyPath
from athena.model.errors import InputError, RunFailure, suggest

STANDARDS = ("93", "08")
LASTING_FAILURE = r":error:|GHDL Bug"
_ERROR = re.compile(r"(?m)^(?:(?P<file>[\w./-]+):(?P<line>\d+):\d+:|.*:)error: ?(?P<text>.*)")
_WRONG_LENGTH = re.compile(r"(?m)^(\S+):(\d+):\d+:error: string length does not match")
_ASSIGNED_LITERAL = re.compile(r'(?i)([<:]=\s*[box]?"\w*")')
_NUMBER_WITH_UNIT = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?) ?([fpnum]s|sec)?")
_VERILOG_LITERAL = re.compile(r"(\d+)'([bh])([0-9a-f_]+)", re.IGNORECASE)

Values = Mapping[str, bool | int | float | str]


@dataclass(frozen=True)
class Setup:
    """What a GHDL command is given."""

    files: tuple[InputFile, ...]
    standard: str = STANDARDS[0]

    @property
    def flags(self) -> list[str]:
        # Vendor tools allow all of this. -C allows UTF-8 in comments.
        standard = "93c" if self.standard == "93" else self.standard
        return [f"--std={standard}", "-fsynopsys", "-fexplicit", "-frelaxed", "-C"]

    @property
    def libraries(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for file in self.files:
            names.setdefault(file.library, []).append(file.name)
        return names

    @property
    def contents(self) -> dict[str, bytes]:
        return {file.name: file.content for file in self.files}


def find_entity(name: str, files: Sequence[InputFile]) -> tuple[vhdl_text.Entity, InputFile] | None:
    declared = ((e, file) for file in files if file.is_vhdl for e in vhdl_text.entities(file.text))
    return next(((e, file) for e, file in declared if e.name.lower() == name.lower()), None)


def run_ghdl(
    core: Core,
    files: Sequence[InputFile],
    standards: Sequence[str],
    stage_for: Callable[[Setup], Stage],
    stages: StageRunner,
) -> tuple[StageRun, Setup]:
    """The run of the first standard that takes the sources."""
    failures = []
    for standard in standards:
        run = stages.attempt(stage_for(setup := Setup(tuple(files), standard)))
        while not run.ok and (eased := _with_lengths_deferred(setup, run.log)) != setup:
            run = stages.attempt(stage_for(setup := eased))
        if run.ok:
            return run, setup
        failures.append(run)
    raise _failure(core, min(failures, key=_distance_from_success))


def with_generics(
    core: Core, files: Sequence[InputFile], top: str, values: Values, key: KeyPath
) -> tuple[list[InputFile], list[str]]:
    """The files and the -g flags that give an entity's generics these values."""
    found = find_entity(top, files)
    assert found is not None
    entity, home = found
    generics = {generic.name.lower(): generic for generic in entity.generics}
    flags, text = [], home.text
    for name, value in values.items():
        place = core.places.of(*key, name)
        if (generic := generics.get(name.lower())) is None:
            mend = suggest(name, [generic.name for generic in entity.generics], "generics")
            raise InputError(f"{place}: '{entity.name}' has no generic '{name}'. {mend}")
        kind = generic.type.lower()
        if kind not in ("real", "time", "delay_length"):
            override = _as_override(value, kind)
            if re.search("vector|signed", kind):
                override = _as_vector(override, kind, f"{place}: '{name}'")
            flags.append(f"-g{name}={override}")
        elif number := _NUMBER_WITH_UNIT.fullmatch(str(value).lower()):
            # GHDL cannot override these types, so the value becomes the default.
            literal = f"{float(number[1]):.17e} {number[2] or ''}"
            text = _with_default(text, entity.name, generic.name, literal)
        else:
            raise InputError(f"{place}: '{name}' needs a number, such as 2.5 or 10 ns.")
    edited = replace(home, content=text.encode())
    return [edited if file.name == home.name else file for file in files], flags


def _as_override(value: bool | int | float | str, kind: str) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if kind == "boolean":
        return {"0": "false", "1": "true"}.get(text, text)
    if kind in ("bit", "std_logic", "std_ulogic"):
        bit = {"false": "0", "true": "1"}.get(text, text).strip("'")
        return f"'{bit}'"
    if kind.startswith("string"):
        return text
    if digits := re.fullmatch(r'(?i)x"([0-9a-f]+)"', text):
        text = f"{4 * len(digits[1])}'h{digits[1]}"
    if literal := _VERILOG_LITERAL.fullmatch(text):
        return f"{int(literal[3], 2 if literal[2] in 'bB' else 16):0{literal[1]}b}"
    return text.strip('"')


def _as_vector(text: str, kind: str, subject: str) -> str:
    ends = re.search(r"\(\s*(\d+)\s+(?:down)?to\s+(\d+)\s*\)", kind)
    width = abs(int(ends[1]) - int(ends[2])) + 1 if ends else None
    if re.fullmatch("[01UXZWLH-]+", text.upper()):
        if width in (None, len(text)):
            return text.upper()
    elif width and text.isdecimal() and int(text) < 2**width:
        return f"{int(text):0{width}b}"
    size = f" of {width} bits" if width else ""
    raise InputError(f'{subject} is a vector{size}. Give each bit, as in "0011" or 4\'h3.')


def _with_default(text: str, entity: str, generic: str, literal: str) -> str:
    declaration = rf"(?is)(\bentity\s+{entity}\s+is\b.*?\b{generic}\s*:\s*\w+)(?:\s*:=[^;)\n]*)?"
    return re.sub(declaration, rf"\1 := {literal}", text, count=1)


def _with_lengths_deferred(setup: Setup, log: str) -> Setup:
    """GHDL checks a literal's length even in a generate branch that is never built. Once the
    literal is part of a concatenation, it is checked only if it is used, as other tools do."""
    faults = {(name, int(line)) for name, line in _WRONG_LENGTH.findall(log)}

    def eased(file: InputFile) -> InputFile:
        lines = [
            _ASSIGNED_LITERAL.sub(r'\1 & ""', line)
            if (file.name, number) in faults and '& ""' not in line
            else line
            for number, line in enumerate(file.text.split("\n"), 1)
        ]
        return replace(file, content="\n".join(lines).encode())

    return replace(setup, files=tuple(map(eased, setup.files)))


def _distance_from_success(run: StageRun) -> tuple[bool, int]:
    """Under the wrong standard, the errors are many or speak of the standard itself."""
    errors = [error["text"] for error in _ERROR.finditer(run.log)]
    return any(re.search(r"(?i)vhdl.?(20)?08", text) for text in errors), len(errors)


def _failure(core: Core, run: StageRun) -> InputError | RunFailure:
    error = _ERROR.search(run.log)
    if "GHDL Bug" in run.log:
        return RunFailure(f"GHDL crashed on this VHDL, which is a fault of GHDL's: {explain(run)}")
    if error is None:
        return RunFailure(f"GHDL failed: {explain(run)}")
    place = place_in_sources(core, error["file"], int(error["line"] or 0))
    text = re.sub(r" defined at \S+", "", error["text"])[:400].rstrip(".")
    mend = ""
    if library := re.search(r'cannot find resource library "(\w+)"', text):
        mend = f" List its files in 'sources' as {{file: FILE, library: {library[1]}}}."
    elif re.search(r"unit .* not found in library", text):
        mend = " Add its file to 'sources'. A Verilog module needs a component declaration."
    elif "cannot be at the top of a design" in text:
        mend = " Each generic needs a value in 'parameters', and each port a fixed range."
    elif "unhandled" in text:
        mend = " GHDL cannot synthesize this; write it in another way."
    elif re.search(r"generic .*(default|no value|override)|override for", text):
        mend = " Give it a valid value in 'parameters'."
    return InputError(f"{place or core.places.of('sources')}: {text}.{mend}")
