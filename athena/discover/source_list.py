"""Reads ATHENa's source_list.txt: a file a line, the top's last."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from athena.design.files import is_file, resolve
from athena.discover.notes import Note
from athena.discover.stated import MAX_DESIGN_FILE_BYTES, Stated
from athena.discover.tree import Tree, around, is_hdl, located, shared_start
from athena.locations import shown
from athena.model.errors import InputError, list_some, suggest
from athena.textfile import read_text


def is_source_list(path: Path) -> bool:
    return bool(re.fullmatch(r"sources?_list\.txt", path.name, re.IGNORECASE))


def entries(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_text(path, MAX_DESIGN_FILE_BYTES).split("\n"), 1):
        if entry := re.split(r"(?:^|\s)(?:#|--|//)|(?<=[vdlVDL])#", line)[0].strip().strip('"'):
            yield number, entry.replace("\\", "/")


def read_source_list(path: Path, tree: Tree) -> Stated:
    stated, elsewhere, wider = Stated(path), [], None
    for number, entry in entries(path):
        wanted = resolve(entry, path.parent)
        if not is_hdl(wanted):
            stated.lost.append(entry)
            continue
        found = [located(wanted)] if is_file(wanted) else _nearest(wanted, entry, path, tree)
        if not found and tree.root == path.parent:
            wider = wider or around(path.parent.parent)
            found = _nearest(wanted, entry, path, wider)
        if not found:
            names = [file.name for file in (wider or tree).hdl]
            raise InputError(
                f"{shown(path)}:{number}: file '{entry}' is neither beside the list nor in a "
                f"folder near it. {suggest(wanted.name, names, 'HDL files')}"
            )
        stated.files += found
        elsewhere += [file.parent for file in found if file.parent != located(wanted).parent]
    if not stated.files:
        raise InputError(f"{shown(path)}:1: it names no HDL file. List one a line, the top last.")
    if elsewhere:
        folders = list_some(f"{tree.show(folder)}/" for folder in dict.fromkeys(elsewhere))
        stated.notes.append(Note(f"Files that are not beside the list were found in {folders}."))
    return stated


def _nearest(wanted: Path, entry: str, listing: Path, tree: Tree) -> list[Path]:
    """All files of that name that are equally near. If they differ, they become variants."""
    tail = [part for part in entry.lower().split("/") if part not in ("", ".", "..")]

    def nearness(file: Path) -> tuple[bool, bool, int]:
        return (
            str(file).lower() == os.path.normpath(wanted).lower(),
            [part.lower() for part in file.parts[-len(tail) :]] == tail,
            shared_start(file.parent.parts, listing.parent.parts),
        )

    files = tree.named(wanted.name)
    return [file for file in files if nearness(file) == max(map(nearness, files))]
