"""What another tool's design file states, in one form for all of them."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from athena.design.files import is_file
from athena.discover.notes import Note, todo
from athena.discover.tree import is_hdl, located, names_beside
from athena.locations import shown
from athena.model.errors import InputError, list_some, suggest
from athena.textfile import read_text

MAX_DESIGN_FILE_BYTES = 256 * 1024


@dataclass
class StatedBench:
    top: str | None
    files: list[Path] = field(default_factory=list)
    parameters: dict[str, object] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    defines: dict[str, object] = field(default_factory=dict)


@dataclass
class Stated:
    path: Path
    name: str | None = None
    description: str | None = None
    tops: list[str] = field(default_factory=list)  # the first that is a core counts
    files: list[Path] = field(default_factory=list)
    libraries: dict[Path, str] = field(default_factory=dict)
    include_dirs: list[Path] = field(default_factory=list)
    parameters: dict[str, object] = field(default_factory=dict)
    defines: dict[str, object] = field(default_factory=dict)
    vhdl_standard: str | None = None
    clocks: list[str] = field(default_factory=list)
    benches: list[StatedBench] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)  # what a descriptor has no key for

    def place(self, word: str) -> str:
        """The file, and the first line of it that has the word."""
        lines = read_text(self.path, MAX_DESIGN_FILE_BYTES).split("\n")
        number = next((n for n, line in enumerate(lines, 1) if word in line), 1)
        return f"{shown(self.path)}:{number}"

    def source(self, entry: str, path: Path) -> Path | None:
        """The HDL file that an entry names. Any other kind of file is noted as lost."""
        if not is_hdl(path):
            self.lost.append(entry)
            return None
        if not is_file(path):
            siblings = names_beside(path)
            mend = suggest(path.name, siblings, "files in that folder") + " " if siblings else ""
            raise InputError(
                f"{self.place(entry)}: file '{entry}' does not exist. {mend}"
                "If it is generated or in a submodule, bring it there first."
            )
        return located(path)

    def set_standard(self, year: object) -> None:
        if known := {"93": "93", "08": "08", "8": "08"}.get(re.sub("^(19|20)", "", str(year))):
            self.vhdl_standard = max(known, self.vhdl_standard or known, key="08".__eq__)
        else:
            self.lost.append(f"VHDL standard {year} (Athena has 93 and 2008)")

    def mapping(self, value: object, key: str) -> dict[str, Any]:
        if value and not isinstance(value, dict):
            raise InputError(
                f"{self.place(key)}: '{key}' must be a mapping of keys to values. "
                f"Found {value!r:.60}."
            )
        return value if isinstance(value, dict) else {}

    def lacks(self, what: str) -> None:
        self.notes.append(todo(f"Not carried over: {what}"))

    def all_notes(self) -> list[Note]:
        lost = list_some(dict.fromkeys(self.lost), limit=20)
        return [*dict.fromkeys(self.notes), *[Note(f"Not carried over: {lost}.")] * bool(lost)]


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]
