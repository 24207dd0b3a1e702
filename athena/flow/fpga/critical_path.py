"""Tells a critical path in the designer's own names.

Yosys names each cell after some neighbour, so the router's names point at the wrong signals.
"""

import re
from typing import Any

from athena.flow.diagnostics import place_of_attribute
from athena.flow.netlist import Bit, Netlist, pins
from athena.model.core import Core

_CORE = "core."
_PACKED = re.compile(r"(_DFFLC|_LC|\$.*)$")


def signals_along(
    path: list[dict[str, Any]], core: Core, built: Netlist, written: Netlist
) -> list[str]:
    """The two ends of the path, and between them the signals of the HDL that survive on it."""
    names = built.names_within(written)

    def end(bit: Bit | None, outside: str) -> str:
        if bit is not None and bit in names:
            return names[bit]
        if bit is None or bit not in built.drivers:
            return outside
        place = place_of_attribute(core, built.drivers[bit]["attributes"].get("src", ""))
        return "a register" + f" of {place}" * (place != core.places.of("top"))

    bits = [built.bit_called(step["net"].removeprefix(_CORE)) for step in path if step["net"]]
    between = dict.fromkeys(names[bit] for bit in bits[1:] if bit is not None and bit in names)
    last = _register_at(path[-1]["cell"], built)
    return [
        end(next(iter(bits), None), "the first register"),
        *between,
        end(last, "the next register"),
    ]


def _register_at(packed_cell: str, built: Netlist) -> Bit | None:
    cell = built.named_cells.get(_PACKED.sub("", packed_cell.removeprefix(_CORE)))
    output = next(pins(cell, "output"), None) if cell else None
    if cell is None or output is None or "Q" in cell["connections"]:
        return output
    # The router packed a LUT with the flip-flop that it feeds, and kept the LUT's name.
    fed = (c for c in built.cells if "Q" in c["connections"] and output in pins(c, "input"))
    return next((register["connections"]["Q"][0] for register in fed), None)
