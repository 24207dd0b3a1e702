"""What a search can tell from a netlist without placing it: its depth, and whether it is new."""

from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache

from athena.flow.netlist import Bit, Cell, Netlist, pins
from athena.model.digest import short_id

_CLOCK_PINS = {"C", "CK", "CLK", "RCLK", "CLKA", "CLKB"}
_LAUNCH_AND_CAPTURE = 1.0  # the registers' own delays take about as long as a LUT and its wire


@dataclass(frozen=True)
class Profile:
    depth: float  # of the longest path, in LUTs with the wires to them
    fingerprint: str  # the same for netlists that differ only in names and order


def profile(netlist: Netlist, pin_delays: Mapping[str, float]) -> Profile:
    """`pin_delays` has patterns of TYPE.PIN. Any other input takes 1."""

    @cache
    def delay(cell_type: str, pin: str) -> float:
        matches = (
            d for pattern, d in pin_delays.items() if fnmatchcase(f"{cell_type}.{pin}", pattern)
        )
        return next(matches, 1.0)

    depths: dict[Bit, float] = {}
    shapes: dict[Bit, str] = {
        bit: f"{port.name}[{index}]"
        for port in netlist.ports_of("input")
        for index, bit in enumerate(port.bits)
    }

    def shape_of(cell: Cell) -> str:
        inputs = {
            pin: [shapes.get(bit, "") if isinstance(bit, int) else bit for bit in bits]
            for pin, bits in _inputs(cell).items()
        }
        return short_id([cell["type"], cell["parameters"], inputs])

    for cell in netlist.in_order(cell for cell in netlist.cells if not _is_register(cell)):
        arrivals = (
            depths.get(bit, 0) + delay(cell["type"], pin)
            for pin, bits in _inputs(cell).items()
            for bit in bits
            if isinstance(bit, int)
        )
        depth, shape = max(arrivals, default=0), shape_of(cell)
        for index, bit in enumerate(pins(cell, "output")):
            depths[bit], shapes[bit] = depth, f"{shape}.{index}"
    return Profile(
        depth=round(max(depths.values(), default=0) + _LAUNCH_AND_CAPTURE, 2),
        fingerprint=short_id(
            [
                sorted(shape_of(cell) for cell in netlist.cells if _is_register(cell)),
                {p.name: [shapes.get(bit) for bit in p.bits] for p in netlist.ports_of("output")},
                netlist.cell_counts(),
            ]
        ),
    )


def _inputs(cell: Cell) -> dict[str, list[Bit]]:
    directions = cell.get("port_directions", {})
    return {pin: cell["connections"][pin] for pin, way in directions.items() if way == "input"}


def _is_register(cell: Cell) -> bool:
    # Some families call a LUT's third input C.
    clocks = (
        _CLOCK_PINS
        if "Q" in cell["connections"] and "A" not in cell["connections"]
        else _CLOCK_PINS - {"C"}
    )
    return bool(clocks & cell["connections"].keys())
