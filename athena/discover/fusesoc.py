"""Reads a FuseSoC core file (CAPI2)."""

import re
from pathlib import Path
from typing import Any

from athena.design.files import resolve
from athena.design.yaml_file import read_mapping
from athena.discover.notes import Note
from athena.discover.stated import MAX_DESIGN_FILE_BYTES, Stated, StatedBench, items
from athena.discover.tree import is_hdl
from athena.locations import shown
from athena.model.errors import InputError, list_some, suggest
from athena.textfile import read_text

_CONDITION = re.compile(r"(!?)\s*([\w.-]+)\s*\?\s*\(([^()]*)\)")
_HDL_TYPES = ("verilogSource", "systemVerilogSource", "vhdlSource")


def read_fusesoc(path: Path, top: str | None = None) -> Stated:
    if not re.search(r"(?m)^CAPI=2", read_text(path, MAX_DESIGN_FILE_BYTES)):
        raise InputError(
            f"{shown(path)}:1: no line 'CAPI=2:', so this is not a core file that init can read. "
            "Name the core's folder instead."
        )
    core, stated = read_mapping(path)[0], Stated(path)
    fields = str(core.get("name") or "").split(":")
    stated.name = (fields[2] if len(fields) > 2 else fields[0]) or path.stem
    stated.description = str(core.get("description") or "") or None
    specs = stated.mapping(core.get("targets"), "targets") or {
        "default": {"filesets": list(stated.mapping(core.get("filesets"), "filesets"))}
    }
    targets = [_Target(stated, core, name, spec) for name, spec in specs.items()]
    main = max(
        targets,
        key=lambda t: (
            top in t.tops,
            t.name in ("default", "synth") and bool(t.tops),
            t.name == "default",
        ),
    )
    main.fill(stated)
    if not stated.files:
        raise InputError(
            f"{stated.place(main.name)}: the target '{main.name}' has no HDL files of its own. "
            "Choose another by its toplevel with --top, or name the core's folder."
        )
    others = [target for target in targets if target is not main]
    # The target 'default' seldom has a toplevel, so those of the others are evidence.
    stated.tops = main.tops or [name for target in others for name in target.tops]
    stated.benches = [target.bench() for target in targets if target.tops]
    text = f"The files and parameters are those of the target '{main.name}'."
    if others:
        text += f" Other targets: {list_some((target.name for target in others), 20)}."
    stated.notes.append(Note(text))
    if main.unset:
        flags = ", ".join(sorted(main.unset))
        stated.notes.append(Note(f"These FuseSoC flags were taken as not set: {flags}."))
    stated.lost += [f"'{key}'" for key in ("provider", "scripts", "vpi") if core.get(key)]
    return stated


class _Target:
    def __init__(self, stated: Stated, core: dict[str, Any], name: str, spec: object) -> None:
        self.name, self._core, self._path = name, core, stated.path
        self._spec = stated.mapping(spec, name)
        self._flags = {"is_toplevel", f"target_{name}"}
        for flag, value in stated.mapping(self._spec.get("flags"), "flags").items():
            if value:
                self._flags.add(flag if value is True else f"{flag}_{value}")
        self.unset: set[str] = set()
        self.tops = [word.split(".")[-1] for word in self._words(self._spec, "toplevel")]

    def fill(self, stated: Stated) -> None:
        filesets = stated.mapping(self._core.get("filesets"), "filesets")
        for name in self._words(self._spec, "filesets"):
            if name not in filesets:
                mend = suggest(name, filesets, "filesets")
                raise InputError(f"{stated.place(name)}: no fileset '{name}'. {mend}")
            fileset = stated.mapping(filesets[name], name)
            for item in _appended(fileset, "files"):
                for entry, keys in item.items() if isinstance(item, dict) else [(item, None)]:
                    if file := self._evaluated(str(entry)):
                        _add_file(stated, file, fileset | stated.mapping(keys, file))
            for core in self._words(fileset, "depend", split=False):
                stated.lacks(f"the dependency {core}. Add the files that the top needs from it.")
        for word in self._words(self._spec, "parameters", split=False):
            self._add_parameter(stated, *word.partition("=")[::2])
        if generators := [str(name) for name in _appended(self._spec, "generate")]:
            stated.lacks(f"the generators {list_some(generators)}. Add the files that they write.")
        stated.lost += [f"'{k}'" for k in ("tools", "flow_options", "hooks") if self._spec.get(k)]

    def bench(self) -> StatedBench:
        """The target as a bench. Whether its toplevel is one shows only in the HDL."""
        own, problems = Stated(self._path), []
        try:
            self.fill(own)
        except InputError as error:
            problems.append(str(error))
        problems += [note.text for note in own.notes]
        problems += [f"it takes {lost}" for lost in own.lost if lost.startswith("the parameter")]
        return StatedBench(self.tops[0], own.files, own.parameters, problems, own.defines)

    def _add_parameter(self, stated: Stated, name: str, given: str) -> None:
        declared = stated.mapping(self._core.get("parameters"), "parameters")
        if name not in declared:
            mend = suggest(name, declared, "parameters")
            raise InputError(f"{stated.place(name)}: no parameter '{name}' is declared. {mend}")
        spec = stated.mapping(declared[name], name)
        value, kind = given or spec.get("default"), spec.get("paramtype")
        if value is None:
            return
        if spec.get("datatype") == "bool":
            value = str(value).lower() == "true"
        elif spec.get("datatype") == "file":
            value = resolve(str(value), self._path.parent)
        elif spec.get("datatype") == "int":
            try:
                value = int(str(value), 10 if str(value).isdigit() else 0)
            except ValueError:
                raise InputError(
                    f"{stated.place(name)}: '{name}' is an int, but is given '{value}'. "
                    "Write a whole number."
                ) from None
        if kind in ("vlogparam", "generic"):
            stated.parameters[name] = value
        elif kind != "vlogdefine":
            stated.lost.append(f"the parameter {name} ({kind})")
        elif value is not False:  # `ifdef would take a macro of 0 as set
            stated.defines[name] = value

    def _words(self, section: dict[str, Any], key: str, split: bool = True) -> list[str]:
        texts = (self._evaluated(str(item)) for item in _appended(section, key))
        return [word for text in texts if text for word in (text.split() if split else [text])]

    def _evaluated(self, text: str) -> str:
        def choose(condition: re.Match[str]) -> str:
            is_set = condition[2] in self._flags
            self.unset.update([] if is_set else [condition[2]])
            return condition[3] if is_set != bool(condition[1]) else ""

        while _CONDITION.search(text):
            text = _CONDITION.sub(choose, text)
        return text.strip()


def _appended(section: dict[str, Any], key: str) -> list[Any]:
    return [*items(section.get(key)), *items(section.get(f"{key}_append"))]


def _add_file(stated: Stated, entry: str, keys: dict[str, Any]) -> None:
    path, kind = resolve(entry, stated.path.parent), str(keys.get("file_type") or "")
    if keys.get("is_include_file"):
        folder = keys.get("include_path")
        stated.include_dirs.append(
            resolve(str(folder), stated.path.parent) if folder else path.parent
        )
    elif kind and not kind.startswith(_HDL_TYPES):
        stated.lost.append(entry)
    elif kind and not is_hdl(path):
        stated.lacks(f"{entry}, since Athena tells a language by the suffix. Rename the file.")
    elif file := stated.source(entry, path):
        stated.files.append(file)
        if keys.get("logical_name"):
            stated.libraries[file] = str(keys["logical_name"]).lower()
        if kind.startswith("vhdlSource-"):
            stated.set_standard(kind.partition("-")[2])
        if keys.get("define"):
            stated.lacks(f"the macros that are defined for {entry} alone. Add them to 'defines'.")
