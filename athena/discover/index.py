"""Reads HDL files once, and looks up which of them declare a unit."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from athena import vhdl_text
from athena.discover import verilog_units, vhdl_units
from athena.discover.notes import Note
from athena.discover.tree import TooLarge, Tree
from athena.discover.units import HdlFile, Key, Need, Unit, synthesized
from athena.locations import shown
from athena.model.errors import InputError
from athena.textfile import read_text

MAX_HDL_BYTES = 64 * 2**20
_BENCH_FOLDER = re.compile(
    r"(?:.*[_-])?(?:tbs?|test_?bench(?:es)?|bench|tests?|sim|simulation|verif|verification|dv)"
    r"(?:[_-].*)?",
    re.IGNORECASE,
)
_BENCH_FILE = re.compile(r"(?:.*[_-])?(?:tb|testbench)(?:[_-].*)?", re.IGNORECASE)


class Reader:
    def __init__(self, tree: Tree, defines: Mapping[str, object]) -> None:
        self.tree = tree
        self.defines = {name: "" if body is None else str(body) for name, body in defines.items()}
        self.skipped: list[str] = []
        self._texts: dict[Path, str | None] = {}
        self._files: dict[Path, HdlFile] = {}
        self._bytes = 0
        # Whether these are defined depends on the order of files, or on the front end.
        self._undecided = {"YOSYS"}

    def survey(self, required: Iterable[Path], others: Iterable[Path]) -> None:
        """Learns which macros the files define, before any is parsed."""
        for path in required:
            self._text(path, must_be_text=True)
        for path in others:
            self._text(path, must_be_text=False)

    def read(self, paths: Iterable[Path]) -> list[HdlFile]:
        texts = {path: self._text(path, must_be_text=False) for path in paths}
        for path, text in texts.items():
            if text is not None and path not in self._files:
                self._files[path] = self._parse(path, text)
        return [self._files[path] for path in texts if path in self._files]

    @property
    def notes(self) -> list[Note]:
        return [*self.tree.notes, *(Note(f"Skipped {why}") for why in self.skipped)]

    def _text(self, path: Path, must_be_text: bool) -> str | None:
        if path not in self._texts:
            try:
                self._texts[path] = text = read_text(path)
            except InputError as error:
                if must_be_text:
                    raise
                self._texts[path] = None
                self.skipped.append(str(error).replace(shown(path), self.tree.show(path), 1))
                return None
            self._bytes += len(text)
            if self._bytes > MAX_HDL_BYTES:
                raise TooLarge(
                    f"{shown(self.tree.root)}: more than {MAX_HDL_BYTES // 2**20} MB of HDL. "
                    "Name a folder that holds the core without its netlists."
                )
            self._undecided.update(verilog_units.defined_macros(text) if "`" in text else ())
        return self._texts[path]

    def _parse(self, path: Path, text: str) -> HdlFile:
        is_vhdl, shorter = path.suffix.lower() in vhdl_text.SUFFIXES, synthesized(text)
        if is_vhdl:
            simulation = vhdl_units.read(text)
            synthesis = simulation if shorter == text else vhdl_units.read(shorter)
        else:
            macros = self.defines | {"SYNTHESIS": ""}
            synthesis = simulation = verilog_units.read(shorter, macros, self._undecided)
            if shorter != text or "SYNTHESIS" in text:
                simulation = verilog_units.read(text, dict(self.defines), self._undecided)
        tops = [unit for unit in simulation.units if unit.can_be_top]
        folders = Path(self.tree.show(path)).parts[:-1]
        is_for_simulation = (
            (bool(tops) and not any(unit.ports for unit in tops))
            or any(map(_BENCH_FOLDER.fullmatch, folders))
            or bool(_BENCH_FILE.fullmatch(path.stem))
        )
        digest = hashlib.sha256("\n".join(map(str.rstrip, text.strip().split("\n"))).encode())
        return HdlFile(
            path, text, digest.hexdigest(), is_vhdl, synthesis, simulation, is_for_simulation
        )


class Index:
    def __init__(self, files: Sequence[HdlFile], simulating: bool = False) -> None:
        self.files = list(dict.fromkeys(files))
        self.simulating = simulating
        self._declaring: dict[Key, list[HdlFile]] = defaultdict(list)
        self._children: dict[str, set[str]] = defaultdict(set)
        for file in self.files:
            reading = file.simulation if simulating else file.synthesis
            for key in sorted(reading.keys()):
                self._declaring[key].append(file)
            for unit in reading.units:
                names = {instance.module.lower() for instance in unit.instances}
                self._children[unit.name.lower()] |= names

    def declaring(self, need: Need, user: HdlFile | None = None) -> list[HdlFile]:
        files = self._declaring.get(need.key, [])
        if user is None:
            return files
        if need.kind != "module":
            return [file for file in files if file.is_vhdl == user.is_vhdl]
        # Only from Verilog to Verilog does letter case count.
        return [
            file
            for file in files
            if user.is_vhdl or file.is_vhdl or any(unit.name == need.name for unit in file.units)
        ]

    def modules(self) -> list[tuple[HdlFile, Unit]]:
        return [
            (file, unit)
            for file in self.files
            for unit in (file.simulation if self.simulating else file.synthesis).units
            if unit.can_be_top
        ]

    def below(self, name: str) -> set[str]:
        """The names of all that a unit instantiates, at any depth and in any version."""
        found, waiting = set[str](), [name.lower()]
        while waiting:
            new = self._children.get(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return found
