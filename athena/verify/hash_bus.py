"""Wires a core's ports to the signals of the `hash` interface (docs/hash-interface.md)."""

from dataclasses import dataclass

from athena.flow.netlist import Port
from athena.model.core import Core
from athena.model.descriptor import Signal
from athena.model.errors import InputError, list_some, suggest

_TO_CORE = (
    *("in_valid", "in_data", "in_last", "in_bytes", "in_stream", "out_ready"),
    *("in_first", "in_start", "in_continue", "in_length"),
)
_FROM_CORE = ("in_ready", "out_valid", "out_data", "out_last", "out_stream", "busy")
_VECTORS = ("in_data", "in_bytes", "in_stream", "in_length", "out_data", "out_stream")


@dataclass(frozen=True)
class Wire:
    port: str
    width: int
    is_inverted: bool


@dataclass(frozen=True)
class HashBus:
    clocks: tuple[str, ...]
    reset: Wire | None
    to_core: dict[str, Wire]  # by the interface's signal
    from_core: dict[str, Wire]
    ties: dict[str, str]  # port -> Verilog literal
    streams: int
    digest_words: int | None  # for a core that has no out_last
    padding: str | None
    byte_order: str

    def has(self, signal: str) -> bool:
        return signal in self.to_core or signal in self.from_core

    def in_order(self, word: bytes) -> bytes:
        """Turns bytes in the message's order into a word with its top byte first, or back."""
        return word if self.byte_order == "big" else word[::-1]

    def width(self, signal: str) -> int:
        wire = self.to_core.get(signal) or self.from_core.get(signal)
        return wire.width if wire else 1


def find_hash_bus(
    core: Core, ports: dict[str, Port], clocks: tuple[str, ...], digest_bits: int | None
) -> HashBus:
    """`ports` are those of the adapter, if there is one."""
    descriptor, wiring = core.descriptor, _Wiring(core, ports)
    for signal in descriptor.ports:
        if signal not in (known := (*_TO_CORE, *_FROM_CORE)):
            raise InputError(
                f"{core.places.of('ports', signal)}: the hash interface has no signal '{signal}'. "
                + suggest(signal, known, "signals")
            )
    to_core, from_core = wiring.wires(_TO_CORE, "input"), wiring.wires(_FROM_CORE, "output")
    # An adapter has the interface's own clock and reset.
    reset = None if core.adapter else descriptor.reset
    bus = HashBus(
        clocks=("clk",) if core.adapter else clocks,
        reset=wiring.wire(reset or Signal(port="rst"), "input"),
        to_core=to_core,
        from_core=from_core,
        ties=wiring.ties(),
        streams=descriptor.properties.streams or 1,
        digest_words=_digest_words(from_core, digest_bits),
        padding=descriptor.padding,
        byte_order=descriptor.byte_order,
    )
    if cause := _fault_of(bus, ports):
        raise wiring.mismatch(cause)
    return bus


@dataclass(frozen=True)
class _Wiring:
    core: Core
    ports: dict[str, Port]

    @property
    def top(self) -> str:
        return (self.core.adapter or self.core.hdl).top

    def mismatch(self, cause: str) -> InputError:
        return InputError(
            f"{self.core.places.of('interface')}: '{self.top}' does not have the hash interface: "
            f"{cause}. docs/hash-interface.md shows how 'ports', 'tie' and 'adapter' make it fit."
        )

    def find(self, name: str, direction: str) -> Port | None:
        alike = [port for port in self.ports.values() if port.name.lower() == name.lower()]
        port = self.ports.get(name) or (alike[0] if len(alike) == 1 else None)
        return port if port and port.direction == direction else None

    def demand(self, name: str, direction: str, *key: str) -> Port:
        if port := self.find(name, direction):
            return port
        names = [port.name for port in self.ports.values() if port.direction == direction]
        raise InputError(
            f"{self.core.places.of(*key)}: '{self.top}' has no {direction} '{name}'. "
            + suggest(name, names, f"{direction}s")
        )

    def wire(self, signal: Signal, direction: str) -> Wire | None:
        port = self.find(signal.port, direction)
        return Wire(port.name, port.width, signal.active == "low") if port else None

    def wires(self, signals: tuple[str, ...], direction: str) -> dict[str, Wire]:
        mapped = self.core.descriptor.ports
        taken = {signal.port.lower() for signal in mapped.values()}
        taken |= {name.lower() for name in self.core.descriptor.tie}
        wires = {}
        for name in signals:
            if name in mapped:
                self.demand(mapped[name].port, direction, "ports", name)
            elif name in taken:
                continue
            if wire := self.wire(mapped.get(name, Signal(port=name)), direction):
                wires[name] = wire
        return wires

    def ties(self) -> dict[str, str]:
        ties = {}
        for name, value in self.core.descriptor.tie.items():
            port = self.demand(name, "input", "tie", name)
            if value.bit_length() > port.width:
                raise InputError(
                    f"{self.core.places.of('tie', name)}: {value} does not fit in the "
                    f"{port.width} bits of '{port.name}'."
                )
            ties[port.name] = f"{port.width}'h{value:x}"
        return ties


def _digest_words(from_core: dict[str, Wire], digest_bits: int | None) -> int | None:
    if "out_last" in from_core or "out_data" not in from_core or digest_bits is None:
        return None
    return -(-digest_bits // from_core["out_data"].width)


def _fault_of(bus: HashBus, ports: dict[str, Port]) -> str | None:
    inputs = ["in_data", "in_continue" if bus.has("in_start") else "in_valid"]
    if not bus.padding and not bus.has("in_length"):
        inputs += ["in_last", "in_bytes"]
    outputs = ["in_ready", "out_valid", "out_data", *["out_last"] * (bus.digest_words is None)]
    for direction, names in (("input", inputs), ("output", outputs)):
        if missing := [name for name in names if not bus.has(name)]:
            return f"it lacks the {direction} {list_some(missing)}"

    wires = [*bus.to_core.values(), *filter(None, [bus.reset])]
    driven = [*bus.clocks, *bus.ties, *(wire.port for wire in wires)]
    for port in ports.values():
        if port.direction == "input" and driven.count(port.name) != 1:
            drivers = "two things" if port.name in driven else "nothing"
            return f"{drivers} would drive its input {port.name}"
    if missing := [clock for clock in bus.clocks if clock not in ports]:
        return f"it lacks the input {missing[0]}"
    for name, wire in (bus.to_core | bus.from_core).items():
        if name not in _VECTORS and wire.width != 1:
            return f"{name} must be one bit wide"
        if name.endswith("_data") and wire.width % 8:
            return f"{name} has {wire.width} bits, which is not whole bytes"
    needed = (bus.width("in_data") // 8).bit_length()
    if bus.has("in_bytes") and bus.width("in_bytes") < needed:
        return f"in_bytes needs {needed} bits to count a full word"
    if bus.has("in_length") and bus.width("in_length") < 24:
        return "in_length needs 24 bits, to count the longest message"
    tags = [bus.width(name) if bus.has(name) else 0 for name in ("in_stream", "out_stream")]
    if tags[0] != tags[1] or bus.streams > 2 ** tags[0]:
        return f"in_stream and out_stream must be equally wide, and number {bus.streams} streams"
    return None
