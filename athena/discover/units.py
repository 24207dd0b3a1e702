"""What an HDL file declares and needs, in the same terms for every language."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Kind = Literal["module", "package", "architecture", "body", "header", "macro"]
Key = tuple[Kind, str]

_MAX_DEPTH = 64
_PRAGMA = r"(?:--|//|/\*)[ \t]*(?:synthesis|synopsys|pragma)[ \t]+(?:translate|synthesis)[_ ]"
_HIDDEN = re.compile(rf"{_PRAGMA}off\b.*?(?:(?={_PRAGMA}on\b)|\Z)", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Need:
    kind: Kind
    name: str
    library: str | None = None  # None for a component or module, which names no library
    is_optional: bool = False  # nothing is amiss if no file has it

    @property
    def key(self) -> Key:
        return self.kind, self.name.lower()


@dataclass(frozen=True)
class Port:
    name: str
    is_input: bool
    is_bit: bool


@dataclass(frozen=True)
class Instance:
    module: str
    connections: tuple[tuple[str | int, str], ...]  # a port's name or position, and its signal


@dataclass
class Unit:
    kind: Kind
    name: str  # an architecture or a package body goes by the name of what it completes
    label: str = ""  # an architecture's own name
    can_be_top: bool = False
    ports: list[Port] = field(default_factory=list)
    parameters: dict[str, bool] = field(default_factory=dict)  # whether each has a default
    instances: list[Instance] = field(default_factory=list)
    code: str = ""

    @property
    def is_bench(self) -> bool:
        return self.can_be_top and all(port.is_input for port in self.ports)


@dataclass
class Reading:
    units: list[Unit]
    needs: list[Need]

    def keys(self) -> set[Key]:
        named = {(u.kind, f"{u.name}({u.label})".lower()) for u in self.units if u.label}
        return named | {(unit.kind, unit.name.lower()) for unit in self.units}


@dataclass(eq=False)
class HdlFile:
    path: Path
    text: str = field(repr=False)
    digest: str
    is_vhdl: bool
    synthesis: Reading
    simulation: Reading
    is_for_simulation: bool

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def units(self) -> list[Unit]:
        return [unit for unit in self.simulation.units if unit.kind != "macro"]


def synthesized(text: str) -> str:
    """The text without what translate_off hides."""
    return _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), text)


def bracketed(code: str, start: int) -> tuple[list[str], int]:
    """The comma-separated items in the bracket that opens at `start`, and where it ends."""
    items, depth, begin = [], 0, start + 1
    for mark in re.compile(r"[()\[\]{},;]").finditer(code, start):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth > _MAX_DEPTH:  # not real code, and each unclosed bracket would search to the end
            return [], mark.end()
        if depth == 0 or mark[0] == ";" or (depth == 1 and mark[0] == ","):
            items.append(code[begin : mark.start()].strip())
            begin = mark.end()
        if depth == 0 or mark[0] == ";":
            return items, begin
    return items, len(code)
