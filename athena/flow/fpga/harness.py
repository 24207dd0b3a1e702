"""Lays out the register harness in which every core is timed."""

from dataclasses import dataclass

from athena.flow.clocks import Clocks
from athena.flow.netlist import Port

MAIN_CLOCK = "athena_clk"


@dataclass(frozen=True)
class Harness:
    connections: dict[str, str]  # port of the core -> Verilog expression
    clock_pins: tuple[str, ...]
    input_bits: int
    output_bits: int

    @property
    def pins(self) -> tuple[str, ...]:
        return (*self.clock_pins, "athena_in", "athena_out")


def plan_harness(ports: dict[str, Port], clocks: Clocks) -> Harness:
    clock_pins = (MAIN_CLOCK, *(f"athena_aux{index}" for index in range(len(clocks.others))))
    connections = dict(zip(clocks.ports, clock_pins, strict=False))
    used = {"input": 0, "output": 0}
    for port in ports.values():
        if port.name not in connections and port.width:
            bus = "launch" if port.direction == "input" else "result"
            connections[port.name] = f"{bus}[{used[port.direction]}+:{port.width}]"
            used[port.direction] += port.width
    return Harness(connections, clock_pins, used["input"], used["output"])
