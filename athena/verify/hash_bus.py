"""Checks that a core's ports are those of the `hash` interface (docs/hash-interface.md)."""

from dataclasses import dataclass

from athena.flow.elaborate import Elaboration
from athena.model.core import Core
from athena.model.descriptor import Signal
from athena.model.errors import InputError, list_some

_INPUTS = ("in_valid", "in_data", "in_last", "in_bytes", "out_ready")
_OUTPUTS = ("in_ready", "out_valid", "out_data", "out_last")
_FLAGS = ("in_valid", "in_ready", "in_last", "out_valid", "out_ready", "out_last", "busy")


@dataclass(frozen=True)
class HashBus:
    clocks: tuple[str, ...]
    reset: Signal
    in_bits: int
    out_bits: int
    count_bits: int
    stream_bits: int
    streams: int
    has_busy: bool


def find_hash_bus(core: Core, rtl: Elaboration) -> HashBus:
    def mismatch(cause: str) -> InputError:
        return InputError(
            f"{core.places.of('interface')}: '{core.descriptor.top}' does not have the hash "
            f"interface: {cause}. See docs/hash-interface.md."
        )

    reset = core.descriptor.reset or Signal(port="rst")
    widths = {name: port.width for name, port in rtl.ports.items()}
    inputs, outputs = [reset.port, *_INPUTS], [*_OUTPUTS]
    if "in_stream" in widths or "out_stream" in widths:
        inputs.append("in_stream")
        outputs.append("out_stream")
    if "busy" in widths:
        outputs.append("busy")
    for direction, names in (("input", inputs), ("output", outputs)):
        present = {name for name, port in rtl.ports.items() if port.direction == direction}
        if missing := [name for name in names if name not in present]:
            raise mismatch(f"it lacks the {direction} {list_some(missing)}")
        if direction == "input" and (extra := sorted(present - {*names, *rtl.clocks.ports})):
            raise mismatch(f"nothing would drive its input {list_some(extra)}")

    for name in (*_FLAGS, reset.port):
        if widths.get(name, 1) != 1:
            raise mismatch(f"{name} must be one bit wide")
    for name in ("in_data", "out_data"):
        if widths[name] % 8:
            raise mismatch(f"{name} has {widths[name]} bits, which is not whole bytes")
    if widths["in_bytes"] < (needed := (widths["in_data"] // 8).bit_length()):
        raise mismatch(f"in_bytes needs {needed} bits to count a full word")
    stream_bits, streams = widths.get("in_stream", 0), core.descriptor.properties.streams or 1
    if stream_bits != widths.get("out_stream", 0) or streams > 2**stream_bits:
        raise mismatch(
            f"in_stream and out_stream must be equally wide, and number {streams} streams"
        )
    return HashBus(
        clocks=rtl.clocks.ports,
        reset=reset,
        in_bits=widths["in_data"],
        out_bits=widths["out_data"],
        count_bits=widths["in_bytes"],
        stream_bits=stream_bits,
        streams=streams,
        has_busy="busy" in widths,
    )
