"""Finds the faults in a core's RTL that would otherwise give a figure, and a wrong one."""

import re
from collections import Counter
from dataclasses import dataclass

from athena import verilog_text
from athena.flow.clocks import Clocks
from athena.flow.diagnostics import place_of_attribute, place_of_text
from athena.flow.netlist import Bit, Cell, Netlist, pins
from athena.model.core import Core
from athena.model.errors import InputError, RunFailure, list_some, suggest

_LATCHES = ("$dlatch", "$adlatch", "$dlatchsr", "$sr")
_CLOCK_NAME = r"(?i)(\w+_)?(clk|clock)(_?i|_in)?"


@dataclass(frozen=True)
class Doubt:
    """Why a core's figures cannot rank, unless a passed check settles it."""

    reason: str
    warning: str


@dataclass(frozen=True)
class Findings:
    undriven: Doubt | None
    latched: Doubt | None
    latches: int


def check_rtl(core: Core, as_written: Netlist, cleaned: Netlist) -> Findings:
    _check_ports(core, cleaned)
    live = as_written.cone(bit for port in as_written.ports_of("output") for bit in port.bits)
    _check_no_empty_module(core, as_written, live)
    _check_outputs_driven(core, as_written)
    _check_single_drivers(core, as_written, live)
    undriven = latched = None
    if floating := _undriven(as_written, live):
        doubt = f"nothing drives {_names(as_written, floating)}, so the logic behind it may vanish"
        undriven = Doubt(doubt, f"{_place(core, as_written, floating[0])}: {doubt}.")
    if held := [bit for cell in _latches(cleaned) for bit in pins(cell, "output")]:
        doubt = f"{_names(cleaned, held)} becomes {len(held)} latch{'es' * (len(held) > 1)}"
        latched = Doubt(
            doubt,
            f"{_place(core, cleaned, held[0])}: {doubt}, built from LUTs and timed as transparent. "
            "If that is not meant, assign the signal in every branch.",
        )
    return Findings(undriven, latched, len(held))


def check_latches_unclocked(core: Core, netlist: Netlist, clocks: Clocks) -> None:
    """A latch that a clock opens is part of the clocking, which the harness cannot time."""
    names = {*clocks.ports, *(name for name in netlist.ports if re.fullmatch(_CLOCK_NAME, name))}
    clock_bits = {bit for name in names for bit in netlist.ports[name].bits}
    for latch in _latches(netlist):
        controls = (
            bit
            for pin, bits in latch["connections"].items()
            if pin not in ("D", "Q")
            for bit in bits
        )
        if clock_bits & netlist.cone(controls, through_registers=False):
            held = list(pins(latch, "output"))
            raise RunFailure(
                f"{_place(core, netlist, held[0])}: {_names(netlist, held)} is a latch that a "
                "clock opens, and nextpnr cannot time that. Use a flip-flop."
            )


def _latches(netlist: Netlist) -> list[Cell]:
    return [cell for cell in netlist.cells if cell["type"] in _LATCHES]


def _check_ports(core: Core, netlist: Netlist) -> None:
    top = core.descriptor.top
    for port in netlist.ports_of("inout"):
        raise RunFailure(
            f"{_place(core, netlist, port.bits[0])}: port '{port.name}' is bidirectional, and "
            "registers cannot time it. Name as top the module inside the I/O buffers."
        )
    if not netlist.ports_of("output"):
        raise RunFailure(
            f"{core.places.of('top')}: '{top}' has no outputs, so synthesis would leave nothing. "
            "Is it a testbench? Name the core itself as top."
        )
    reset, inputs = core.descriptor.reset, [port.name for port in netlist.ports_of("input")]
    if reset and reset.port not in inputs:
        raise InputError(
            f"{core.places.of('reset')}: '{top}' has no input '{reset.port}'. "
            + suggest(reset.port, inputs, "inputs")
        )


def _check_no_empty_module(core: Core, netlist: Netlist, live: set[Bit]) -> None:
    """One front end keeps an empty module as a cell. The other leaves its outputs undriven."""
    types = {cell["type"] for cell in netlist.cells}
    files = [file for file in core.hdl.sources + core.hdl.includes if not file.is_vhdl]
    empty = [name for file in files for name in verilog_text.empty_modules(file.text)]
    used = {name for file in files for name in verilog_text.instantiated(file.text, empty)}
    for name in empty:
        if any(re.search(rf"(^|\\){re.escape(name)}($|\\)", kind) for kind in types) or (
            name in used and _undriven(netlist, live)
        ):
            place = place_of_text(core, rf"\bmodule\s+{re.escape(name)}\b")
            raise RunFailure(
                f"{place or core.places.of('top')}: module '{name}' is empty, and a black box has "
                "no area. List its real source; for a vendor's primitive, leave this file out."
            )


def _check_outputs_driven(core: Core, netlist: Netlist) -> None:
    for port in netlist.ports_of("output"):
        floating = set(_undriven(netlist, set(port.bits))) | {"x", "z"}
        if count := sum(bit in floating for bit in port.bits):
            part = "" if count == port.width else f"{count} of the {port.width} bits of "
            place = place_of_attribute(core, netlist.source_of_name(port.name), port.name)
            raise RunFailure(
                f"{place}: nothing drives "
                f"{part}output '{port.name}', so synthesis would remove the logic that was meant "
                "to. Look for a misspelt name, or tie the output to a constant."
            )


def _check_single_drivers(core: Core, netlist: Netlist, live: set[Bit]) -> None:
    cells = (cell for cell in netlist.cells if cell["type"] != "$_TBUF_")
    counts = Counter(bit for cell in cells for bit in pins(cell, "output"))
    counts.update(bit for port in netlist.ports_of("input") for bit in port.bits)
    doubled = [bit for bit, count in counts.items() if count > 1 and bit in live]
    if doubled:
        raise RunFailure(
            f"{_place(core, netlist, doubled[0])}: {_names(netlist, doubled)} has several "
            "drivers. Assign each signal in one place."
        )


def _undriven(netlist: Netlist, bits: set[Bit]) -> list[Bit]:
    inputs = {bit for port in netlist.ports_of("input") for bit in port.bits}
    nets = (bit for bit in bits - inputs if isinstance(bit, int))
    return sorted(bit for bit in nets if bit not in netlist.drivers)


def _names(netlist: Netlist, bits: list[Bit]) -> str:
    return list_some(dict.fromkeys(f"'{netlist.name_of(bit)}'" for bit in bits))


def _place(core: Core, netlist: Netlist, bit: Bit) -> str:
    name = netlist.name_of(bit)
    return place_of_attribute(core, netlist.source_of_name(name), name)
