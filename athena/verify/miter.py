"""Joins two gate-level netlists into one circuit, whose output is 1 when any of theirs differ."""

from collections.abc import Iterator, Mapping

from athena.flow.netlist import Bit, Cell, Netlist
from athena.model.errors import RunFailure, list_some

_GATES = {"$_AND_": (("A", "B"), "11 1"), "$_NOT_": (("A",), "0 1"), "$_BUF_": (("A",), "1 1")}
_RISES = {"$_DFF_P_": True, "$_DFF_N_": False}


def miter_blif(rtl: Netlist, netlist: Netlist) -> str:
    """Both start as the netlist powers up, wherever the RTL leaves a register's start open."""
    both = (rtl, netlist)
    cells = [cell for side in both for cell in side.cells]
    if unknown := {cell["type"] for cell in cells} - {*_GATES, *_RISES}:
        raise RunFailure(f"cells of type {list_some(sorted(unknown))} cannot be checked.")
    sides = [_Side(rtl, "r"), _Side(netlist, "n")]
    clocks = {(s.net(c["connections"]["C"][0]), c["type"]) for s in sides for c in s.registers}
    has_one_clock = len(clocks) <= 1 and all(name.startswith("in") for name, _ in clocks)
    starts = [_starts_like(rtl, netlist) | rtl.initial_values, netlist.initial_values]

    lines = [".model miter", f".inputs {' '.join(sides[0].inputs.values())}", ".outputs differs"]
    lines += [".names c0", ".names c1", "1"]
    # ABC's sequential commands refuse a circuit without a register.
    lines += [".latch c0 idle 0"]
    for side, start in zip(sides, starts, strict=True):
        lines += side.lines(start, has_one_clock)
    differs = "idle"
    for port in rtl.ports_of("output"):
        for bits in zip(port.bits, netlist.ports[port.name].bits, strict=True):
            if bits[0] != "x":
                nets = " ".join(side.net(bit) for side, bit in zip(sides, bits, strict=True))
                lines += [f".names {differs} {nets} d{len(lines)}", "1-- 1", "-10 1", "-01 1"]
                differs = lines[-4].rpartition(" ")[2]
    return "\n".join([*lines, f".names {differs} differs", "1 1", ".end", ""])


def starts_undefined(netlist: Netlist) -> bool:
    """It has registers, and no initial value for any."""
    states = [cell["connections"]["Q"][0] for cell in netlist.cells if cell["type"] in _RISES]
    return bool(states) and not any(bit in netlist.initial_values for bit in states)


def _starts_like(rtl: Netlist, netlist: Netlist) -> dict[Bit, str]:
    """By name. A register that synthesis made a constant starts as that constant."""
    starts: dict[Bit, str] = {}
    for name in sorted(rtl.net_names & netlist.net_names):
        for own, other in zip(rtl.bits_of(name), netlist.bits_of(name), strict=False):
            if "1" in (other, netlist.initial_values.get(other)):
                starts[own] = "1"
    return starts


class _Side:
    def __init__(self, netlist: Netlist, prefix: str) -> None:
        self._netlist, self._prefix = netlist, prefix
        ports = sorted(netlist.ports_of("input"), key=lambda port: port.name)
        self.inputs = {bit: f"in{n}" for n, bit in enumerate(b for p in ports for b in p.bits)}
        self.registers = [cell for cell in netlist.cells if cell["type"] in _RISES]

    def net(self, bit: Bit) -> str:
        """Undefined and undriven bits count as 0."""
        if bit in self._netlist.drivers:
            return f"{self._prefix}{bit}"
        return self.inputs.get(bit, "c1" if bit == "1" else "c0")

    def lines(self, starts: Mapping[Bit, str], has_one_clock: bool) -> Iterator[str]:
        for cell in self._netlist.cells:
            nets = {pin: self.net(bits[0]) for pin, bits in cell["connections"].items()}
            if cell["type"] in _GATES:
                inputs, cover = _GATES[cell["type"]]
                yield from (f".names {' '.join(nets[pin] for pin in inputs)} {nets['Y']}", cover)
                continue
            start = starts.get(cell["connections"]["Q"][0], "0")
            if has_one_clock:
                yield f".latch {nets['D']} {nets['Q']} {start}"
            else:
                yield from _edge_triggered(cell, nets, start)


def _edge_triggered(cell: Cell, nets: Mapping[str, str], start: str) -> Iterator[str]:
    """With several clocks or edges, a step is any change of the inputs, and clocks are data."""
    q, after = nets["Q"], int(_RISES[cell["type"]])
    yield from (
        f".latch {nets['C']} {q}c {after}",
        f".latch {nets['D']} {q}d 0",
        f".latch {q} {q}q {start}",
    )
    yield from (f".names {q}c {nets['C']} {q}e", f"{1 - after}{after} 1")
    yield from (f".names {q}e {q}d {q}q {q}", "11- 1", "0-1 1")
