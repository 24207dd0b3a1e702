"""Finds the files and folders that a descriptor names."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from athena.locations import shown
from athena.model.core import Places
from athena.model.errors import InputError, suggest


def resolve(entry: str, folder: Path) -> Path:
    """A path as a user typed it, on any system, taken from `folder`."""
    return folder / os.path.expanduser(entry.replace("\\", "/"))  # noqa: PTH111 (never raises)


def is_file(path: Path) -> bool:
    # Unlike Path.is_file, this says no to text that cannot be a path at all.
    return os.path.isfile(path)  # noqa: PTH113


def find_files(key: str, entries: Sequence[str], folder: Path, places: Places) -> tuple[Path, ...]:
    """The files that the entries name, in order, each once. An entry may be a glob."""
    found: dict[Path, Path] = {}
    for index, entry in enumerate(entries):
        matches = _matches(entry, folder)
        if not matches:
            raise InputError(f"{places.of(key, index)}: {_why_not_found(entry, folder)}")
        for path in matches:
            found.setdefault(path.resolve(), path)
    return tuple(found.values())


def find_folders(key: str, entries: Sequence[str], folder: Path, places: Places) -> list[Path]:
    folders = [resolve(entry, folder) for entry in entries]
    for index, path in enumerate(folders):
        if not path.is_dir():
            raise InputError(
                f"{places.of(key, index)}: folder '{entries[index]}' does not exist. "
                "Paths start from the descriptor's folder."
            )
    return folders


def _matches(entry: str, folder: Path) -> list[Path]:
    if is_file(path := resolve(entry, folder)):
        return [path]
    pattern = str(resolve(entry, Path()))
    names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207 (may be absolute)
    return [folder / name for name in sorted(names) if is_file(folder / name)]


def _why_not_found(entry: str, folder: Path) -> str:
    path = resolve(entry, folder)
    start = f"Paths start from the descriptor's folder, {shown(folder)}/."
    if re.search(r"[*?\[]", entry):
        return f"no file matches '{entry}'. {start}"
    if os.path.isdir(path):  # noqa: PTH112
        return f"'{entry}' is a folder. Name its files, as in '{entry.rstrip('/')}/*.v'."
    siblings = [file.name for file in sorted(path.parent.glob("*"))]
    mend = suggest(path.name, siblings, "files in that folder") if siblings else start
    return f"file '{entry}' does not exist. {mend}"
