"""Mends the Verilog of one module, where GHDL has written something other than the VHDL means.

GHDL prints each cell of its netlist from a fixed pattern. A few of the patterns are wrong, some
silently, so those are found by their shape and written anew.
"""

import re
from collections.abc import Callable

from athena.flow.vhdl.cases import NET, with_plain_cases

LOCATION = r"  /\*# (?P<file>\S+):(?P<line>\d+):(?P<column>\d+) \*/\n"
_PATTERNS = (
    # A latch is written as a process on its enable, which synthesis would take for a wire.
    (rf"  always @\(({NET})\)\n    ({NET}) <= (.*);", r"  always @* if (\1) \2 <= \3;"),
    # Both signed remainders are written as unsigned ones. `mod` takes the divisor's sign.
    (rf"= ({NET}) % ({NET}); // srem", r"= $signed(\1) % $signed(\2);"),
    (
        rf"= ({NET}) % ({NET}); // smod",
        r"= $signed(\1) % $signed(\2) + ($signed(\1) % $signed(\2) != 0 && "
        r"($signed(\1) < 0) != ($signed(\2) < 0) ? $signed(\2) : 1'sb0);",
    ),
    # A rotation is two shifts, of which only one takes its distance modulo the width.
    (
        rf"( (?:<<|>>) ){NET}(;\n(  /\*# .*\n)  assign ({NET}) = .*// trunc\n"
        rf"\3  assign {NET} = \d+'b0+ - \4;)",
        r"\1\4\2",
    ),
    # What nothing drives is given a constant, which would hide it from the checks.
    (rf"  assign {NET} = \d+'bX; // \(signal\)\n", ""),
    (rf"  localparam ((?:\[\S+\] )?{NET}) = \d+'bZ;", r"  wire \1;"),
)
_UNDRIVEN_PART = re.compile(r"(?:(?<=\{)|(?<=, ))(\d+)'bZ(?=[,}])")
_INITIAL_VALUE = re.compile(
    rf"  always @\*\n    ({NET}) = ({NET}); // \(isignal\)\n  initial\n    \1 = (.*);"
)
_TRUNCATION = re.compile(
    rf"({LOCATION}  assign (?P<net>{NET}) = )(?P<of>{NET})\[(?P<top>\d+):0\];  // trunc"
)
_PORT = (
    rf"  always @\((?P<edge>.*)\)\n    if \((?P<enable>{NET})\)\n      (?P<action>.*);\n"
    rf"|  assign (?P<wire>{NET} = {NET}\[{NET}\]);\n"
)
_MEMORY = re.compile(rf"(?s:(// memory\n(?:  initial begin\n.*?  +end\n)?))((?:{_PORT})+)")
_WRITE = re.compile(rf"{NET}\[({NET})\] <= ({NET})")

# Whether the truncation that gives this net, at this file, line and column, is a signed `resize`.
KeepsSign = Callable[[str, str, int, int], bool]


def mend(module: str, keeps_sign: KeepsSign) -> str:
    for wrong, right in _PATTERNS:
        module = re.sub(wrong, right, module)
    module = _MEMORY.sub(lambda memory: memory[1] + _ports_in_order(memory[2]), module)
    module = _with_signs_kept(module, keeps_sign)
    return with_plain_cases(_with_initial_values(_with_undriven_parts(module)))


def _ports_in_order(ports: str) -> str:
    """The order of a memory's ports matters: a later write wins, and a read sees those before it.
    Printed as separate processes, they have no order."""
    writes: list[tuple[str, str, str, str]] = []
    by_edge: dict[str, str] = {}
    wires = ""
    for port in re.finditer(_PORT, ports):
        action, edge = port["action"] or port["wire"], port["edge"]
        if write := _WRITE.fullmatch(action):
            writes.append((edge, port["enable"], write[1], write[2]))
        else:
            result, assigns, value = re.split("( <?= )", action, maxsplit=1)
            address = re.search(rf"\[({NET})\]$", value)
            for write_edge, enable, written_at, data in writes:
                if address and edge in (None, write_edge):
                    value = f"{enable} && {written_at} == {address[1]} ? {data} : {value}"
            action = result + assigns + value
        if edge is None:
            wires += f"  assign {action};\n"
        else:
            by_edge[edge] = by_edge.get(edge, "") + f"    if ({port['enable']}) {action};\n"
    return wires + "".join(f"  always @({e}) begin\n{body}  end\n" for e, body in by_edge.items())


def _with_signs_kept(module: str, keeps_sign: KeepsSign) -> str:
    """numeric_std's `resize` keeps the sign bit of a number that it shortens."""

    def rewrite(cut: re.Match[str]) -> str:
        wide = re.search(rf"\[(\d+):0\] {re.escape(cut['of'])}[;,)]", module)
        if not wide or not keeps_sign(
            cut["net"], cut["file"], int(cut["line"]), int(cut["column"])
        ):
            return cut[0]
        return f"{cut[1]}{{{cut['of']}[{wide[1]}], {cut['of']}[{int(cut['top']) - 1}:0]}};"

    return _TRUNCATION.sub(rewrite, module)


def _with_initial_values(module: str) -> str:
    """A register with an asynchronous reset loses its initial value to the signal that shows it."""

    def rewrite(signal: re.Match[str]) -> str:
        name, driver, value = signal.groups()
        is_reset = re.search(rf" or posedge .*\n.*\n +{re.escape(driver)} <= ", module)
        return f"  always @* {name} = {driver};" + f"\n  initial {driver} = {value};" * bool(
            is_reset
        )

    return _INITIAL_VALUE.sub(rewrite, module)


def _with_undriven_parts(module: str) -> str:
    widths: list[str] = []

    def undriven(part: re.Match[str]) -> str:
        widths.append(part[1])
        return f"n0_undriven{len(widths)}"

    module = _UNDRIVEN_PART.sub(undriven, module)
    wires = "".join(f"  wire [{w}-1:0] n0_undriven{n};\n" for n, w in enumerate(widths, 1))
    return module.replace(");\n", f");\n{wires}", 1)
