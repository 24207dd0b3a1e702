"""Lets Verilog instantiate a VHDL entity.

A translation has no generics left, so the entity is translated once for each set of values. A
Verilog module in its name picks the translation by its parameters. For values that have none
yet, it holds a black box, which is how elaboration shows what is still wanted.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from athena import verilog_text, vhdl_text
from athena.flow.netlist import Cell
from athena.flow.templates import render
from athena.flow.vhdl.translate import Translation
from athena.model.core import InputFile

UNSET = "athena:unset"  # the default of each parameter: the entity's own default applies
WANTED = "athena_wanted_"
_UNSET_BITS = "".join(f"{byte:08b}" for byte in UNSET.encode())
_MAX_BITS = 8192
_DIRECTIONS = {"in": "input", "out": "output", "buffer": "output", "inout": "inout"}


@dataclass
class Bridge:
    entity: vhdl_text.Entity
    spelling: Mapping[str, str]
    # By the bits of each generic, in the entity's order.
    translations: dict[tuple[str, ...], Translation] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.spell(self.entity.name)

    @property
    def parameters(self) -> list[str]:
        return [self.spell(generic.name) for generic in self.entity.generics]

    @property
    def directions(self) -> dict[str, str]:
        return {port.name: _DIRECTIONS[port.mode] for port in self.entity.ports}

    def spell(self, name: str) -> str:
        return self.spelling.get(name.lower(), name)

    def verilog(self) -> str:
        return render("vhdl/bridge.v.j2", bridge=self, unset=UNSET, wanted=WANTED)

    def black_box(self) -> str:
        ports = (f"input [{_MAX_BITS}:0] value{index}" for index in range(len(self.parameters)))
        return f"module {WANTED}{self.name} ({', '.join(ports)});\nendmodule\n"

    def wanted_bits(self, black_box: Cell) -> tuple[str, ...]:
        """Each value is wired to a port behind a leading 1, which keeps its width."""
        ports = (black_box["connections"][f"value{i}"] for i in range(len(self.parameters)))
        return tuple("".join(map(str, reversed(bits))).lstrip("0")[1:] for bits in ports)


def bridges(vhdl: Iterable[InputFile], verilog: Iterable[InputFile]) -> dict[str, Bridge]:
    """A bridge for each entity that the Verilog instantiates."""
    texts = [file.text for file in verilog]
    modules = {name for text in texts for name in verilog_text.declared("module", text)}
    found = {}
    for entity in (entity for file in vhdl for entity in vhdl_text.entities(file.text)):
        spelling = spelling_in(texts, entity.name)
        if spelling and spelling[entity.name.lower()] not in modules:
            bridge = Bridge(entity, spelling)
            found[bridge.name] = bridge
    return found


def spelling_in(texts: Iterable[str], entity: str) -> dict[str, str]:
    """How the Verilog's instances write the entity's names, by their lower case."""
    instance = re.compile(rf"(?i)(?<![\w$.])({entity})(?=\s*#|\s+[\w$]+\s*[(\[])([^;]*)")
    spelling: dict[str, str] = {}
    for text in texts:
        for name, connections in instance.findall(verilog_text.code_only(text)):
            names = [name, *re.findall(r"\.\s*\\?(\w+)", connections)]
            spelling |= {name.lower(): name for name in names}
    return spelling


def generic_values(entity: vhdl_text.Entity, bits: Iterable[str]) -> dict[str, int | str]:
    """Verilog's untyped bits, as the values that the generics' types make of them."""
    values: dict[str, int | str] = {}
    for generic, given in zip(entity.generics, bits, strict=True):
        kind, number = generic.type.lower(), int(re.sub("[xz]", "0", given), 2)
        if given == _UNSET_BITS:
            continue
        if kind.startswith("string"):
            text = number.to_bytes((len(given) + 7) // 8, "big").lstrip(b"\0")
            values[generic.name] = text.decode(errors="replace")
        elif re.search("vector|signed", kind):
            values[generic.name] = given
        else:
            values[generic.name] = number - 2**32 * (len(given) == 32 and given[0] == "1")
    return values
