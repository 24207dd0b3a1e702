"""Reads a Xeda design file: TOML, YAML or JSON."""

import glob
import json
import re
import tomllib
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any

from athena.design.files import MAX_FILES, is_file, resolve
from athena.design.yaml_file import read_mapping
from athena.discover.notes import Note
from athena.discover.stated import MAX_DESIGN_FILE_BYTES, Stated, StatedBench, items
from athena.discover.tree import is_hdl, located
from athena.locations import shown
from athena.model.errors import InputError, list_some
from athena.model.options import merge
from athena.textfile import read_text

SUFFIXES = (".toml", ".yaml", ".yml", ".json")
_RTL_KEYS = ("sources", "top", "parameters", "generics", "defines", "clock", "clocks", "clock_port")
_DESIGN_KEYS = ("name", "description", "rtl", "tb", "test", "tests", "language", "hdl")
_OTHER_KEYS = ("generator", "dependencies", "design_root")
_CREDITS = ("author", "authors", "license", "url", "version")


def read_xeda(path: Path, top: str | None = None, within: tuple[Path, ...] = ()) -> Stated:
    stated = Stated(path)
    design = _one_design(stated, _parse(path), top)
    if "rtl" not in design and ("sources" not in design or _is_descriptor(design)):
        raise InputError(
            f"{shown(path)}:1: this is an Athena descriptor already. Give it to 'athena run'."
            if _is_descriptor(design)
            else f"{shown(path)}:1: no 'rtl' or 'sources', so this is not a Xeda design file. "
            "Name the core's folder instead."
        )
    rtl = stated.mapping(design.get("rtl", design), "rtl")
    root = resolve(str(design.get("design_root") or "."), path.parent)
    stated.name = str(design.get("name") or path.stem.removesuffix(".xeda"))
    stated.description = str(design.get("description") or "") or None
    stated.tops = [str(name) for name in items(rtl.get("top"))]
    for entry, file in _sources(stated, rtl, root):
        stated.files += filter(None, [stated.source(entry, file)])
    stated.parameters = _parameters(stated, rtl, root)
    stated.defines = dict(stated.mapping(rtl.get("defines"), "defines"))
    for clock in items(rtl.get("clocks") or rtl.get("clock") or rtl.get("clock_port")):
        stated.clocks += map(str, items(clock.get("port") if isinstance(clock, dict) else clock))
    vhdl = stated.mapping(design.get("language") or design.get("hdl"), "language").get("vhdl")
    if year := vhdl.get("standard") or vhdl.get("version") if isinstance(vhdl, dict) else vhdl:
        stated.set_standard(year)
    for bench in items(design.get("tb") or design.get("tests") or design.get("test")):
        _add_bench(stated, stated.mapping(bench, "tb"), root)
    if rtl.get("generator"):
        stated.lacks("the generator. Its output is taken as it is now.")
    for dependency in items(design.get("dependencies")):
        _add_dependency(stated, dependency, root, (*within, path))
    known = (*_RTL_KEYS, *_DESIGN_KEYS, *_OTHER_KEYS, *_CREDITS)
    stated.lost += [f"'{key}'" for key in design | rtl if key not in known]
    return stated


def _is_descriptor(design: dict[str, Any]) -> bool:
    return any(key in design for key in ("block_bits", "cycles_per_block", "variants"))


def _parse(path: Path) -> dict[str, Any]:
    name, suffix = shown(path), path.suffix.lower()
    mend = "Check the quotes, brackets and commas."
    try:
        if suffix in (".yaml", ".yml"):
            data: object = read_mapping(path)[0]
        else:
            text = read_text(path, MAX_DESIGN_FILE_BYTES)
            data = tomllib.loads(text) if suffix == ".toml" else json.loads(text)
        if not isinstance(data, dict):
            raise InputError(f"{name}:1: expected a mapping with the key 'rtl' or 'sources'.")
        return dict(_expanded(data))
    except json.JSONDecodeError as error:
        raise InputError(f"{name}:{error.lineno}: not valid JSON: {error.msg}. {mend}") from None
    except ValueError as error:
        cause, _, where = str(error).partition(" (at ")
        line = at[1] if (at := re.match(r"line (\d+)", where)) else text.rstrip().count("\n") + 1
        raise InputError(
            f"{name}:{line}: not valid {suffix[1:].upper()}: {cause}. {mend}"
        ) from None
    except RecursionError:
        raise InputError(f"{name}:1: nested too deeply. {mend}") from None


def _expanded(value: Any) -> Any:
    """Xeda reads `clock.port: clk` as nested keys, in every format."""
    if isinstance(value, list):
        return [_expanded(item) for item in value]
    if not isinstance(value, dict):
        return value
    nested = (
        reduce(lambda inner, part: {part: inner}, reversed(key.split(".")), _expanded(item))
        for key, item in value.items()
    )
    return reduce(merge, nested, dict[str, Any]())


def _one_design(stated: Stated, data: dict[str, Any], top: str | None) -> dict[str, Any]:
    """A project file holds several designs."""
    designs = [
        stated.mapping(d, "design") for d in items(data.get("design") or data.get("designs"))
    ]
    if len(designs) < 2:
        return designs[0] if designs else data
    tops = [str(stated.mapping(d.get("rtl", d), "rtl").get("top")) for d in designs]
    labels = [f"{d.get('name')} (top {name})" for d, name in zip(designs, tops, strict=True)]
    wanted = [n for n, design in enumerate(designs) if top == design.get("name")] if top else []
    wanted = wanted or [n for n, name in enumerate(tops) if top and top.lower() == name.lower()]
    if len(wanted) != 1:
        raise InputError(
            f"{stated.place('design')}: it holds {len(designs)} designs: {list_some(labels, 20)}. "
            "Choose with --top, by a design's name or its top."
        )
    stated.notes.append(Note(f"Of the file's {len(designs)} designs, this is {labels[wanted[0]]}."))
    return designs[wanted[0]]


def _path(entry: str, root: Path) -> Path:
    return resolve(re.sub(r"^\$\{?(?:DESIGN_ROOT|PWD)\}?[/\\]", "", entry), root)


def _sources(stated: Stated, section: dict[str, Any], root: Path) -> list[tuple[str, Path]]:
    found = []
    for source in items(section.get("sources")):
        keys = source if isinstance(source, dict) else {"file": source}
        entry = keys.get("file") or keys.get("path")
        if not isinstance(entry, str):
            raise InputError(
                f"{stated.place('sources')}: a source must be a path, or have the key 'file'. "
                f"Found {source!r:.60}."
            )
        if keys.get("standard") and entry.lower().endswith((".vhd", ".vhdl")):
            stated.set_standard(keys["standard"])
        pattern = str(_path(entry, Path()))
        matches = glob.iglob(pattern, root_dir=root) if "*" in entry else iter(())  # noqa: PTH207
        names = sorted(islice(matches, MAX_FILES))
        found += [(entry, root / name) for name in names or [pattern]]
    return found


def _parameters(stated: Stated, section: dict[str, Any], root: Path) -> dict[str, object]:
    given = section.get("parameters") or section.get("generics")
    if isinstance(given, list):
        pairs = (stated.mapping(pair, "parameters") for pair in given)
        given = {str(pair.get("name")): pair.get("value") for pair in pairs}
    parameters: dict[str, object] = {}
    for name, value in stated.mapping(given, "parameters").items():
        file = value.get("file") or value.get("path") if isinstance(value, dict) else None
        parameters[name] = _path(str(file), root) if file else value
    return parameters


def _add_bench(stated: Stated, section: dict[str, Any], root: Path) -> None:
    sources = _sources(stated, section, root)
    if section.get("cocotb") or any(path.suffix == ".py" for _, path in sources):
        stated.lost.append("the cocotb testbench")
        return
    top = next(map(str, items(section.get("top"))), None)
    bench = StatedBench(top, parameters=_parameters(stated, section, root))
    for entry, path in sources:
        if is_hdl(path) and is_file(path):
            bench.files.append(located(path))
        else:
            bench.problems.append(f"{entry} {'does not exist' if is_hdl(path) else 'is not HDL'}")
    if section.get("defines"):
        bench.problems.append("its own defines have no key in a descriptor")
    stated.benches.append(bench)


def _add_dependency(stated: Stated, entry: object, root: Path, within: tuple[Path, ...]) -> None:
    uri = str(entry.get("uri") or entry.get("repo_url") if isinstance(entry, dict) else entry)
    path = _path(uri, root)
    if not is_file(path) or located(path) in within or len(within) > 16:
        stated.lacks(f"the dependency {uri}, since init fetches nothing. Add its files.")
        return
    other = read_xeda(located(path), None, within)
    stated.files = [*other.files, *stated.files]
    stated.tops = stated.tops or other.tops
    stated.clocks = stated.clocks or other.clocks
    stated.parameters = stated.parameters or other.parameters
    stated.notes += [Note(f"The sources of the dependency {uri} are included."), *other.notes]
    stated.lost += [f"the testbench of {uri}"] * bool(other.benches)
    if other.defines:
        stated.lacks(f"the defines of {uri}: {list_some(other.defines)}.")
