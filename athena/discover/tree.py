"""Lists the files under a folder, within limits."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from athena import locations, vhdl_text
from athena.design.files import MAX_FILES, is_file, is_folder
from athena.discover.notes import Note
from athena.locations import shown
from athena.model.errors import InputError

MAX_ENTRIES = 100_000
HDL_SUFFIXES = (".v", ".sv", ".vlg", ".vh", ".svh", *vhdl_text.SUFFIXES)
GENERIC_FOLDER = re.compile(
    r"(?:src|sources?|rtl|hdl|hw|hardware|vhdl|verilog|tb)(?:_\w+)?|v\d\w*", re.IGNORECASE
)
_NOT_THE_DESIGN = ("node_modules", "__pycache__", "site-packages", "__MACOSX")
_NARROW = "Name the folder that holds just the core, or its source list."


class TooLarge(InputError):
    """More than init will search."""


@dataclass
class Tree:
    root: Path
    files: list[Path] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def hdl(self) -> list[Path]:
        return [path for path in self.files if is_hdl(path)]

    def named(self, name: str) -> list[Path]:
        """The files of that name, in any letter case."""
        return self._by_name.get(name.lower(), [])

    def show(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        by_name = defaultdict(list)
        for path in self.files:
            by_name[path.name.lower()].append(path)
        return by_name


def is_hdl(path: Path) -> bool:
    return path.suffix.lower() in HDL_SUFFIXES


def names_beside(path: Path) -> list[str]:
    """For a suggestion, so a folder that cannot be listed has none."""
    try:
        return sorted(file.name for file in path.parent.iterdir())
    except (OSError, ValueError):
        return []


def located(path: Path) -> Path:
    """An absolute path. A link to a file stays where it is, since its folder tells its version."""
    return Path(os.path.realpath(path.parent)) / path.name


def walk(root: Path, deep: bool = True) -> Tree:
    tree, seen, entries = Tree(root), set(), 0
    folders, links = deque([root]), deque[Path]()
    # Links come last, so that a folder is known by its own name and a loop ends.
    while folders or links:
        folder = (folders or links).popleft()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            tree.notes.append(Note(f"Skipped {tree.show(folder)}: {error.strerror}."))
            continue
        if (entries := entries + len(paths)) > MAX_ENTRIES:
            raise TooLarge(f"{shown(root)}: more than {MAX_ENTRIES:,} files and folders. {_NARROW}")
        for path in paths:
            if path.name.startswith("."):
                continue
            if is_file(path):
                tree.files.append(path)
            elif not is_folder(path):
                if is_hdl(path):
                    tree.notes.append(Note(f"Skipped {tree.show(path)}: it leads to no file."))
            elif deep and not _is_foreign(path) and not root.is_relative_to(path.resolve()):
                (links if path.is_symlink() else folders).append(path)
    if len(tree.hdl) > MAX_FILES:
        raise TooLarge(f"{shown(root)}: more than {MAX_FILES:,} HDL files. {_NARROW}")
    tree.files.sort()
    return tree


def around(folder: Path) -> Tree:
    """The files near one that the user named. Too many of them are no fault of that file."""
    try:
        return walk(folder)
    except TooLarge:
        tree = walk(folder, deep=False)
        tree.notes.append(Note(f"{folder.name}/ is too large, so its folders were not searched."))
        return tree


def project_of(folder: Path) -> Path:
    """The checkout that a design file is part of, where its benches and vectors would be."""
    folders = [folder, *folder.parents][:4]
    named = next((f for f in folders if f.name and not GENERIC_FOLDER.fullmatch(f.name)), folder)
    return next((f for f in folders if os.path.lexists(f / ".git")), named)


def closeness(folder: Path, homes: Iterable[Path]) -> list[tuple[bool, int, int]]:
    """Sorts higher the more a folder belongs with the homes, as tb/v2 does with rtl/v2."""
    return [
        (
            folder == home,
            shared_start(folder.parts, home.parts),
            len({*folder.parts} & {*home.parts}),
        )
        for home in homes
    ]


def shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((count for count, (a, b) in pairs if a != b), min(len(first), len(second)))


def _is_foreign(folder: Path) -> bool:
    # Athena's own runs hold copies of the sources, which would pass for rivals.
    is_work = folder.parts[-2:] == ("results", "work") or folder == locations.work_folder()
    return is_work or folder.name in _NOT_THE_DESIGN
