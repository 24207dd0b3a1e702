"""Finds a core's clocks, and the one whose frequency is the result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from athena.flow.netlist import Bit, Cell, Netlist
from athena.model.core import Core
from athena.model.errors import InputError, RunFailure, list_some, suggest

MAX_OTHER_CLOCKS = 3  # the targets name pins for this many
_CLOCK_PIN = re.compile(r"\w*CLK\w?|W?CK|CK[RW]")


@dataclass(frozen=True)
class Clocks:
    main: str | None  # None for a core without registers
    others: tuple[str, ...]
    derived: tuple[str, ...]  # nets inside the core that clock something

    @property
    def ports(self) -> tuple[str, ...]:
        return (self.main, *self.others) if self.main else ()


def find_clocks(core: Core, netlist: Netlist) -> Clocks:
    inputs = netlist.ports_of("input")
    clock_bits = {bit for cell in netlist.cells for bit in _clock_pins(cell)} - {"0", "1", "x", "z"}
    clock_ports = [port for port in inputs if clock_bits.intersection(port.bits)]
    for port in clock_ports:
        if port.width > 1:
            raise RunFailure(
                f"{core.places.of('top')}: a clock arrives as one bit of the vector '{port.name}'. "
                "Give each clock a port of its own, in a wrapper if need be."
            )
    names = [port.name for port in clock_ports]
    internal = clock_bits - {port.bits[0] for port in clock_ports}
    derived = tuple(sorted({netlist.name_of(bit) for bit in internal}))
    main = _main_clock(core, names, [port.name for port in inputs if port.width == 1], derived)
    others = tuple(name for name in names if name != main)
    if len(others) > MAX_OTHER_CLOCKS:
        raise RunFailure(
            f"{core.places.of('top')}: {len(names)} clocks ({list_some(names)}) are more than the "
            f"{MAX_OTHER_CLOCKS + 1} that the harness has. Join some in a wrapper."
        )
    return Clocks(main, others, derived)


def _main_clock(
    core: Core, clocks: list[str], inputs: list[str], derived: tuple[str, ...]
) -> str | None:
    top, declared, place = core.descriptor.top, core.descriptor.clock, core.places.of("clock")
    if declared is None:
        if len(clocks) > 1:
            raise InputError(
                f"{place}: '{top}' has {len(clocks)} clocks: {', '.join(clocks)}. "
                f"Name the one whose frequency counts, as in 'clock: {clocks[-1]}'."
            )
        return next(iter(clocks), None)
    if declared not in inputs:
        mend = suggest(declared, clocks or inputs, "clocks" if clocks else "one-bit inputs")
        raise InputError(f"{place}: '{top}' has no one-bit input '{declared}'. {mend}")
    if clocks and declared not in clocks and not derived:
        mend = suggest(declared, clocks, "clocks")
        raise InputError(f"{place}: '{declared}' clocks no register. {mend}")
    return declared


def _clock_pins(cell: Cell) -> Iterator[Bit]:
    if not int(cell["parameters"].get("CLK_ENABLE", "1"), 2):
        return
    # On a vendor's flip-flop the clock may be plain C, which on a LUT is data.
    is_flip_flop = "FF" in cell["type"] or cell["type"].startswith("FD")
    for pin, bits in cell["connections"].items():
        is_clock = _CLOCK_PIN.fullmatch(pin) or (is_flip_flop and pin == "C")
        if is_clock and not pin.endswith("CLKE") and cell["port_directions"][pin] == "input":
            yield from bits
