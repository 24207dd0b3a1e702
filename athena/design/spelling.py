"""VHDL ignores letter case, and the tools after GHDL do not."""

from athena import vhdl_text
from athena.model.core import Hdl
from athena.model.descriptor import Descriptor, Signal


def spelt_as_the_entity(descriptor: Descriptor, hdl: Hdl) -> Descriptor:
    """The descriptor, with the names of a VHDL top and its ports as the entity writes them."""
    if any(descriptor.top in file.modules for file in hdl.verilog):
        return descriptor
    entities = (entity for file in hdl.vhdl for entity in vhdl_text.entities(file.text))
    top = next((e for e in entities if e.name.lower() == descriptor.top.lower()), None)
    if top is None:
        return descriptor
    ports = {port.name.lower(): port.name for port in top.ports}

    def spell(name: str) -> str:
        return ports.get(name.lower(), name)

    def respell(signal: Signal) -> Signal:
        return signal.model_copy(update={"port": spell(signal.port)})

    names = {
        "top": top.name,
        "clock": descriptor.clock and spell(descriptor.clock),
        "reset": descriptor.reset and respell(descriptor.reset),
    }
    return descriptor.model_copy(update=names)
