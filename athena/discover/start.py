"""Reads whatever PATH is into the files to choose from, and what is said about them."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from athena.design.files import is_file, is_folder
from athena.discover import source_list, xeda
from athena.discover.fusesoc import read_fusesoc
from athena.discover.index import Index, Reader
from athena.discover.notes import Note
from athena.discover.stated import Stated
from athena.discover.tops import roots
from athena.discover.tree import (
    GENERIC_FOLDER,
    HDL_SUFFIXES,
    Tree,
    around,
    is_hdl,
    located,
    names_beside,
    project_of,
    walk,
)
from athena.discover.units import Need
from athena.locations import shown
from athena.model.errors import InputError, list_some, suggest

_MAX_DESIGN_FILES = 200


@dataclass
class Start:
    reader: Reader
    index: Index  # what the core is made from
    stated: Stated
    tops_among: Index
    evidence: dict[str, str] = field(default_factory=dict)  # a top, and the file that names it
    lists: dict[Path, set[str]] = field(default_factory=dict)
    pinned: Path | None = None  # the file that must hold the top


def read_start(given: Path, top: str | None) -> Start:
    if is_folder(given):
        return _from_folder(Path(os.path.realpath(given)))
    if not is_file(given):
        nearby = names_beside(given)
        mend = suggest(given.name, nearby, "names in that folder")
        raise InputError(f"{given}: no such file or folder. {mend}")
    path = located(given)
    if is_hdl(path):
        reader = Reader(around(path.parent), {})
        reader.survey([path], reader.tree.hdl)
        own = reader.read([path])
        index = Index([*own, *reader.read(reader.tree.hdl)])
        start = Start(reader, index, Stated(path), Index(own), pinned=path)
        _gather_evidence(start)
        return start
    tree = around(project_of(path.parent))
    stated = _read_design_file(path, tree, top)
    stated.name = stated.name or _name_of(path.parent)
    reader = Reader(tree, stated.defines)
    # Headers are not always listed, and the macros in them decide what the listed files need.
    reader.survey(stated.files, tree.hdl)
    index = Index(reader.read(stated.files))
    tops = _tops_of(stated, index)
    if stated.tops and not tops and top is None and not _names_a_bench(stated, index):
        lacking = " ".join(note.text for note in stated.notes if note.needs_action)
        raise InputError(
            f"{stated.place(stated.tops[0])}: the top '{stated.tops[0]}' is not in the file's "
            f"sources. {lacking + ' ' * bool(lacking)}Or choose with --top: "
            f"{list_some(roots(index)) or 'they hold no core'}."
        )
    return Start(reader, index, stated, index, dict.fromkeys(tops, path.name))


def _from_folder(folder: Path) -> Start:
    reader = Reader(walk(folder), {})
    if not (files := reader.read(reader.tree.hdl)):
        skipped = "".join(f" {note}" for note in reader.notes[:3])
        raise InputError(
            f"{shown(folder)}: no HDL files ({', '.join(HDL_SUFFIXES)}) in it or under it. "
            f"Name the folder that holds the core.{skipped}"
        )
    index = Index(files)
    start = Start(reader, index, Stated(folder, name=_name_of(folder)), index)
    _gather_evidence(start)
    return start


def _read_design_file(path: Path, tree: Tree, top: str | None) -> Stated:
    suffix = path.suffix.lower()
    if suffix == ".core":
        return read_fusesoc(path, top)
    if suffix in xeda.SUFFIXES:
        return xeda.read_xeda(path, top)
    if suffix == ".txt":
        return source_list.read_source_list(path, tree)
    raise InputError(
        f"{shown(path)}: init cannot read this kind of file. Name a folder, an HDL file, a source "
        "list (.txt), a Xeda file (.toml, .yaml, .json) or a FuseSoC core (.core)."
    )


def _gather_evidence(start: Start) -> None:
    """What the design files in the tree say of the top and of rivals."""
    tree, richer = start.reader.tree, []
    paths = [
        path
        for path in tree.files
        if source_list.is_source_list(path) or path.suffix.lower() in (".core", *xeda.SUFFIXES)
    ]
    paths.sort(key=lambda path: (path.suffix.lower() in xeda.SUFFIXES, len(path.parts)))
    for path in paths[:_MAX_DESIGN_FILES]:
        try:
            if source_list.is_source_list(path):
                names = (Path(entry).name.lower() for _, entry in source_list.entries(path))
                start.lists[path] = set(names)
            stated = _read_design_file(path, tree, None)
        except InputError as error:
            # Most TOML, YAML and JSON files have nothing to do with Xeda.
            if path.suffix.lower() not in xeda.SUFFIXES or ".xeda." in path.name:
                start.stated.notes.append(Note(f"Not used as evidence: {error}"))
            continue
        for top in _tops_of(stated, Index(start.reader.read(stated.files))):
            start.evidence.setdefault(top, tree.show(path))
        if stated.parameters or stated.defines or stated.vhdl_standard or stated.libraries:
            richer.append(tree.show(path))
    if richer:
        text = (
            f"The settings in {list_some(richer)} are not applied. Give init such a file for that."
        )
        start.stated.notes.append(Note(text))


def _tops_of(stated: Stated, index: Index) -> list[str]:
    cores = {unit.name.lower() for _, unit in index.modules() if not unit.is_bench}
    if stated.path.suffix.lower() != ".txt":
        return [name for name in stated.tops if name.lower() in cores]
    # A source list ends with its top.
    place = {file: number for number, file in enumerate(index.files)}
    last = {name: place[index.declaring(Need("module", name))[-1]] for name in roots(index)}
    return [name for name in last if last[name] == max(last.values())]


def _names_a_bench(stated: Stated, index: Index) -> bool:
    benches = [bench.top for bench in stated.benches if {*bench.files} - {*stated.files}]
    return all(name in benches or index.declaring(Need("module", name)) for name in stated.tops)


def _name_of(folder: Path) -> str | None:
    """The project's name: 'rtl' or 'v2' would not tell two designs apart in a ranking."""
    telling = (f.name for f in [folder, *folder.parents] if not GENERIC_FOLDER.fullmatch(f.name))
    name = next(telling, "")
    is_version = name != folder.name and re.match(r"v\d|src_(?!rtl)", folder.name)
    return f"{name}-{folder.name}" if name and is_version else name or None
