"""Finds the files and folders that a descriptor names."""

import glob
import os
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from athena.locations import shown
from athena.model.core import KeyPath, Places
from athena.model.errors import InputError, suggest

MAX_FILES = 5000


def resolve(entry: str, folder: Path) -> Path:
    """A path as a user typed it, on any system, taken from `folder`."""
    return folder / os.path.expanduser(entry.replace("\\", "/"))  # noqa: PTH111 (never raises)


def is_file(path: Path) -> bool:
    # Unlike Path.is_file, this says no to text that cannot be a path at all.
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def find_files(
    key: KeyPath, entries: Sequence[str], folder: Path, places: Places
) -> tuple[Path, ...]:
    """The files that the entries name, in order, each once. An entry may be a glob."""
    found: dict[Path, Path] = {}
    for index, entry in enumerate(entries):
        matches = _matches(entry, folder)
        if not matches:
            raise InputError(f"{places.of(*key, index)}: {_why_not_found(entry, folder)}")
        if len(found) + len(matches) > MAX_FILES:
            raise InputError(
                f"{places.of(*key, index)}: more than {MAX_FILES:,} files. Narrow '{entry}'."
            )
        for path in matches:
            found.setdefault(path.resolve(), path)
    return tuple(found.values())


def find_folders(key: str, entries: Sequence[str], folder: Path, places: Places) -> list[Path]:
    folders = [resolve(entry, folder) for entry in entries]
    for index, path in enumerate(folders):
        if not is_folder(path):
            raise InputError(
                f"{places.of(key, index)}: folder '{entries[index]}' does not exist. "
                "Paths start from the descriptor's folder."
            )
    return folders


def _matches(entry: str, folder: Path) -> list[Path]:
    if is_file(path := resolve(entry, folder)):
        return [path]
    pattern = str(resolve(entry, Path()))
    if found := _glob(pattern, folder):
        return found
    # Lists made on Windows and macOS do not keep to the letter case of the files.
    any_case = re.sub("[A-Za-z]", lambda c: f"[{c[0].lower()}{c[0].upper()}]", pattern)
    found = _glob(any_case, folder) if "[" not in pattern else []
    return found if len(found) == 1 or re.search("[*?]", pattern) else []


def _glob(pattern: str, folder: Path) -> list[Path]:
    names = glob.iglob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207 (may be absolute)
    files = filter(is_file, (folder / name for name in names))
    return sorted(islice(files, MAX_FILES + 1))


def _why_not_found(entry: str, folder: Path) -> str:
    path = resolve(entry, folder)
    start = f"Paths start from the descriptor's folder, {shown(folder)}/."
    if re.search(r"[*?\[]", entry):
        return f"no file matches '{entry}'. {start}"
    if is_folder(path):
        return f"'{entry}' is a folder. Name its files, as in '{entry.rstrip('/')}/*.v'."
    siblings = [file.name for file in sorted(path.parent.glob("*"))]
    mend = suggest(path.name, siblings, "files in that folder") if siblings else start
    return f"file '{entry}' does not exist. {mend}"
