"""Leaves in a core's text just what is built, so that simulation sees no other core.

Every edit keeps the lines where they were.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from athena import vhdl_text
from athena.locations import shown
from athena.model.core import InputFile, Places
from athena.model.errors import InputError, list_some, suggest

_PRAGMA = r"[ \t]*(?:synthesis|synopsys|pragma)[ \t]+(?:translate|synthesis)[_ ]"
_VHDL_HIDDEN = re.compile(rf"(?is)--{_PRAGMA}off\b.*?(?:--{_PRAGMA}on\b[^\n]*|\Z)")
_VERILOG_MARK = rf"(?://{_PRAGMA}%s\b[^\n]*|/\*{_PRAGMA}%s\s*\*/)"
_VERILOG_HIDDEN = re.compile(
    rf"(?s){_VERILOG_MARK % ('off', 'off')}.*?{_VERILOG_MARK % ('on', 'on')}"
)
# GHDL would take this flip-flop for a latch.
_WAIT_FOR_LEVEL = re.compile(
    r"(?i)(\bwait[ \t]+until[ \t]*\(?[ \t]*)((\w+)[ \t]*=[ \t]*'[01]')(?=[ \t]*\)?[ \t]*;)"
)


def as_synthesized(text: str, is_vhdl: bool) -> str:
    if not is_vhdl:
        return _VERILOG_HIDDEN.sub(_keeping_directives, text)
    text = _VHDL_HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), text)
    return _WAIT_FOR_LEVEL.sub(r"\1\3'event and \2", text)


def with_one_architecture(
    files: Sequence[InputFile], chosen: Mapping[str, str], places: Places
) -> tuple[list[InputFile], list[str]]:
    """The files, and notes on what was chosen. Where an entity has several architectures and an
    instance names none, GHDL's simulator and its synthesis pick different ones."""
    by_entity: dict[tuple[str, str], list[str]] = defaultdict(list)
    for file in (file for file in files if file.is_vhdl):
        for unit in vhdl_text.units(file.text):
            if unit.kind == "architecture" and unit.entity:
                by_entity[file.library, unit.entity.lower()].append(unit.name.lower())
    wanted = _checked_choices(chosen, {name: all_ for (_, name), all_ in by_entity.items()}, places)
    code = "\n".join(vhdl_text.code_only(file.text) for file in files if file.is_vhdl).lower()
    unused, notes = set(), []
    for (library, entity), names in by_entity.items():
        if len(set(names)) == 1:
            continue
        named = set(re.findall(rf"\bentity\s+(?:\w+\s*\.\s*)?{entity}\s*\(\s*(\w+)", code))
        is_left_open = not named or _has_open_instance(entity, code) or entity in wanted
        default = wanted.get(entity, names[-1])
        if is_left_open and named - {default}:
            raise InputError(
                f"{places.of('sources')}: some instances of '{entity}' name its architecture "
                f"{list_some(sorted(named - {default}))}, and others would get {default}. "
                f"Choose the same with 'architectures: {{{entity}: NAME}}', or name it in each."
            )
        unused |= {(library, entity, name) for name in names if name not in (named or {default})}
        if not named and entity not in wanted:
            notes.append(
                f"'{entity}' has the architectures {list_some(names)}; the last is built. "
                "Choose another with 'architectures'."
            )
    return [_without(file, unused) if file.is_vhdl and unused else file for file in files], notes


def refuse_outside_architectures(files: Sequence[InputFile], core: Sequence[InputFile]) -> None:
    entities = {name.lower() for file in core if file.is_vhdl for name in file.modules}
    for file in (file for file in files if file.is_vhdl):
        for unit in vhdl_text.units(file.text):
            if unit.kind == "architecture" and (unit.entity or "").lower() in entities:
                raise InputError(
                    f"{shown(file.origin)}:{unit.line}: the testbench brings an architecture of "
                    f"'{unit.entity}', which could run in place of the one that is built. "
                    "Leave this file out of the testbench."
                )


def _keeping_directives(hidden: re.Match[str]) -> str:
    """Yosys expands macros and conditions before it heeds the pragma."""
    lines = hidden[0].split("\n")
    directive = re.compile(
        r"\s*`(ifn?def|else|elsif|endif|define|undef|timescale|default_nettype)\b"
    )
    kept, is_continued = [], False
    for line in lines:
        is_kept = is_continued or bool(directive.match(line))
        kept.append(line if is_kept else "")
        is_continued = is_kept and line.endswith("\\")
    return "\n".join(kept) + " "


def _checked_choices(
    chosen: Mapping[str, str], by_entity: Mapping[str, list[str]], places: Places
) -> dict[str, str]:
    for entity, name in chosen.items():
        place, names = places.of("architectures", entity), by_entity.get(entity.lower())
        if names is None:
            raise InputError(
                f"{place}: no entity '{entity}'. {suggest(entity, by_entity, 'entities')}"
            )
        if name.lower() not in names:
            mend = suggest(name, names, "architectures")
            raise InputError(f"{place}: '{entity}' has no architecture '{name}'. {mend}")
    return {entity.lower(): name.lower() for entity, name in chosen.items()}


def _has_open_instance(entity: str, code: str) -> bool:
    is_direct = re.search(rf"(:|\buse)\s*entity\s+(\w+\s*\.\s*)?{entity}\b(?!\s*\()", code)
    is_component = re.search(rf":\s*(component\s+)?{entity}\s+(generic|port)\s+map\b", code)
    is_configured = re.search(rf"\bfor\b[\w\s,]+:\s*{entity}\s+use\b", code)
    has_configuration_unit = re.search(r"\bconfiguration\s+\w+\s+of\b", code)
    return bool(is_direct or (is_component and (has_configuration_unit or not is_configured)))


def _without(file: InputFile, unused: set[tuple[str, str, str]]) -> InputFile:
    """An empty package takes each one's place, since the clauses before it need a unit."""
    text = file.text
    for unit, start, end in reversed(vhdl_text.unit_spans(text)):
        key = (file.library, (unit.entity or "").lower(), unit.name.lower())
        if unit.kind == "architecture" and key in unused:
            filler = f"package unbuilt_{unit.entity}_{unit.name} is end;"
            text = text[:start] + filler + "\n" * text.count("\n", start, end) + text[end:]
    return replace(file, content=text.encode())
