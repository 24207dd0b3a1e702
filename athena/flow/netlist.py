"""A flat module from Yosys's JSON, and the questions that are asked of it."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

Bit = int | str  # a net's number, or one of the constants "0", "1", "x" and "z"
Cell = dict[str, Any]
MODULE = "athena_core"


@dataclass(frozen=True)
class Port:
    name: str
    direction: str
    bits: tuple[Bit, ...]

    @property
    def width(self) -> int:
        return len(self.bits)


class Netlist:
    def __init__(self, module: dict[str, Any]) -> None:
        self.ports = {
            name: Port(name, port["direction"], tuple(port["bits"]))
            for name, port in module["ports"].items()
        }
        self.cells: list[Cell] = [c for c in module["cells"].values() if c["type"] != "$scopeinfo"]
        self.named_cells: dict[str, Cell] = module["cells"]
        self._nets: dict[str, Any] = module["netnames"]

    def ports_of(self, direction: str) -> list[Port]:
        return [port for port in self.ports.values() if port.direction == direction]

    def cell_counts(self) -> Counter[str]:
        return Counter(cell["type"] for cell in self.cells)

    @cached_property
    def drivers(self) -> dict[Bit, Cell]:
        return {bit: cell for cell in self.cells for bit in pins(cell, "output")}

    def name_of(self, bit: Bit) -> str:
        """The name that the designer is most likely to know a net by."""
        return self._best_names.get(bit, "an unnamed net")

    @cached_property
    def net_names(self) -> frozenset[str]:
        return frozenset(name for name, net in self._nets.items() if not net["hide_name"])

    def names_within(self, other: "Netlist") -> dict[Bit, str]:
        """The best name of each net, among those that another netlist has too."""
        return self._best_among(name for name in self._nets if name in other.net_names)

    def bit_called(self, name: str) -> Bit | None:
        """The net that nextpnr calls `name` or `name[index]`."""
        name = re.sub(r"(\[\d+\])\1$", r"\1", name)  # a bit that was split off gets its index twice
        if name in self._nets:
            return next(iter(self._nets[name]["bits"]), None)
        vector, _, index = name.removesuffix("]").rpartition("[")
        if vector not in self._nets or not index.isdecimal():
            return None
        net = self._nets[vector]
        bits = net["bits"][:: -1 if net.get("upto") else 1]
        return dict(enumerate(bits, net.get("offset", 0))).get(int(index))

    def bits_of(self, name: str) -> list[Bit]:
        return list(self._nets[name]["bits"])

    @cached_property
    def initial_values(self) -> dict[Bit, str]:
        """Of the registers that have one."""
        return {
            bit: value
            for net in self._nets.values()
            for bit, value in zip(
                net["bits"], net["attributes"].get("init", "")[::-1], strict=False
            )
            if value in "01"
        }

    def source_of_name(self, name: str) -> str:
        """Where the net is declared, in the form of Yosys's `src` attribute."""
        return str(self._nets.get(name, {}).get("attributes", {}).get("src", ""))

    def cone(self, bits: Iterable[Bit], through_registers: bool = True) -> set[Bit]:
        """Every bit that these depend on."""
        writers: dict[str, list[Cell]] = {}
        for cell in self.cells:
            if cell["type"].startswith("$memwr"):
                writers.setdefault(cell["parameters"]["MEMID"], []).append(cell)
        reached, pending, visited = set(), list(bits), set()
        while pending:
            reached.add(bit := pending.pop())
            driver = self.drivers.get(bit)
            if driver is not None and id(driver) not in visited:
                visited.add(id(driver))
                for cell in (driver, *writers.get(driver["parameters"].get("MEMID"), ())):
                    if through_registers or not {"CLK", "C", "CK"} & set(cell["connections"]):
                        pending.extend(pins(cell, "input"))
        return reached

    def find_loop(self, combinational: Iterable[Cell]) -> list[Bit]:
        """The nets of one loop through these cells, or none."""
        cells = {bit: cell for cell in combinational for bit in pins(cell, "output")}
        graph = {bit: [b for b in pins(cell, "input") if b in cells] for bit, cell in cells.items()}
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            return list(error.args[1])
        return []

    def in_order(self, combinational: Iterable[Cell]) -> list[Cell]:
        """These cells, each after those that drive it. A loop is cut where it is entered."""
        cells = list(combinational)
        unvisited = {id(cell) for cell in cells}
        ordered, pending = [], [(cell, False) for cell in reversed(cells)]
        while pending:
            cell, is_ready = pending.pop()
            if is_ready:
                ordered.append(cell)
            elif id(cell) in unvisited:
                unvisited.remove(id(cell))
                drivers = (self.drivers.get(bit) for bit in pins(cell, "input"))
                pending += [
                    (cell, True),
                    *((d, False) for d in drivers if d and id(d) in unvisited),
                ]
        return ordered

    @cached_property
    def _best_names(self) -> dict[Bit, str]:
        return self._best_among(self.net_names)

    def _best_among(self, names: Iterable[str]) -> dict[Bit, str]:
        worst_first = sorted(names, key=lambda n: (n.count("."), len(n), n), reverse=True)
        return {bit: name for name in worst_first for bit in self._nets[name]["bits"]}


def read_netlist(text: str) -> Netlist:
    return Netlist(json.loads(text)["modules"][MODULE])


def pins(cell: Cell, direction: str) -> Iterator[Bit]:
    for port, port_direction in cell.get("port_directions", {}).items():
        if port_direction == direction:
            yield from cell["connections"][port]
