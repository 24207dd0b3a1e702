"""Finds the faults in a core's RTL that would otherwise give a figure, and a wrong one."""

from collections import Counter
from dataclasses import dataclass

from athena.flow.diagnostics import place_of_attribute
from athena.flow.netlist import Bit, Netlist, pins
from athena.model.core import Core
from athena.model.errors import InputError, RunFailure, list_some, suggest

_LATCHES = ("$dlatch", "$adlatch", "$dlatchsr", "$sr")


@dataclass(frozen=True)
class Findings:
    warnings: tuple[str, ...]
    doubt: str | None  # why the figures cannot rank, unless known answers settle it


def check_rtl(core: Core, as_written: Netlist, cleaned: Netlist) -> Findings:
    _check_ports(core, cleaned)
    _check_outputs_driven(core, as_written)
    live = as_written.cone(bit for port in as_written.ports_of("output") for bit in port.bits)
    _check_single_drivers(core, as_written, live)
    _check_no_latches(core, cleaned)
    floating = _undriven(as_written, live)
    if not floating:
        return Findings((), None)
    doubt = f"nothing drives {_names(as_written, floating)}, so the logic behind it may vanish"
    return Findings((f"{_place(core, as_written, floating[0])}: {doubt}.",), doubt)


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
    cells = (cell for cell in netlist.cells if cell["type"] != "$tribuf")
    counts = Counter(bit for cell in cells for bit in pins(cell, "output"))
    counts.update(bit for port in netlist.ports_of("input") for bit in port.bits)
    doubled = [bit for bit, count in counts.items() if count > 1 and bit in live]
    if doubled:
        raise RunFailure(
            f"{_place(core, netlist, doubled[0])}: {_names(netlist, doubled)} has several "
            "drivers. Assign each signal in one place."
        )


def _check_no_latches(core: Core, netlist: Netlist) -> None:
    latches = [cell for cell in netlist.cells if cell["type"] in _LATCHES]
    if bits := [bit for cell in latches for bit in pins(cell, "output")]:
        raise RunFailure(
            f"{place_of_attribute(core, latches[0]['attributes'].get('src', ''))}: "
            f"{_names(netlist, bits)} becomes {len(bits)} latch{'es' * (len(bits) > 1)}, and paths "
            "through a latch cannot be timed. Assign the signal in every branch."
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
