"""Finds the files that strings in the HDL name, where the strings no longer lead to them."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from athena import verilog_text, vhdl_text
from athena.design.files import is_file, resolve
from athena.discover.notes import Note, todo
from athena.discover.tree import Tree, closeness, is_hdl, shared_start
from athena.discover.units import HdlFile, synthesized
from athena.model.errors import list_some

_FILE_NAME = re.compile(r"[\w.~/\\][\w .:/\\+-]*\.[A-Za-z]\w{1,4}")


def strings_of(file: HdlFile, simulating: bool = True) -> list[str]:
    text = file.text if simulating else synthesized(file.text)
    if file.is_vhdl:
        return vhdl_text.strings(text)
    return [literal for literal, is_include in verilog_text.strings(text) if not is_include]


def lost_paths(
    files: Sequence[HdlFile], folders: Sequence[Path], simulating: bool
) -> Iterator[tuple[str, HdlFile]]:
    """Strings that look like paths, and that a run would not find from `folders` or the HDL's."""
    searched = list(dict.fromkeys([*folders, *(file.folder for file in files)]))
    for file in files:
        for literal in dict.fromkeys(strings_of(file, simulating)):
            is_path = _FILE_NAME.fullmatch(literal) and not is_hdl(Path(literal))
            if is_path and not any(is_file(resolve(literal, folder)) for folder in searched):
                yield literal, file


def likeliest(literal: str, tree: Tree, homes: Sequence[Path]) -> list[Path]:
    """The files of that name that share most of the path, and then belong most with the homes."""
    parts = resolve(literal, Path()).parts[::-1]
    scores = {
        path: (shared_start(path.parts[::-1], parts), closeness(path.parent, homes))
        for path in tree.named(parts[0])
    }
    best = max(scores.values(), default=None)
    return [path for path in scores if scores[path] == best]


def table_folders(
    files: Sequence[HdlFile], folders: Sequence[Path], tree: Tree, homes: Sequence[Path]
) -> tuple[list[Path], list[Note]]:
    """The include_dirs through which the core finds its tables."""
    added, notes = [], []
    for literal, file in lost_paths(files, folders, simulating=False):
        found = likeliest(literal, tree, homes)
        starts = [
            folder
            for path in found
            for folder in path.parents
            if Path(os.path.normpath(resolve(literal, folder))) == path
        ]
        start = f'{tree.show(file.path)} names "{literal}"'
        if len(starts) == 1:
            added += starts
            notes.append(Note(f"{start}, which is taken to be {tree.show(found[0])}."))
        elif found:
            options = list_some(map(tree.show, found))
            notes.append(todo(f"{start}, which may be {options}. Make the path lead there."))
        elif re.search(r"\$readmem|\btextio\b", file.text, re.IGNORECASE):
            notes.append(todo(f"{start}, which does not exist. Supply it if the core reads it."))
    return added, notes
