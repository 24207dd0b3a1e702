"""Mends the Verilog that GHDL writes, and ties each statement to its line of VHDL.

GHDL prints each cell of its netlist from a fixed pattern. A few of the patterns are wrong, some
silently, so those are found by their shape and written anew.
"""

import re
from collections.abc import Callable, Mapping

from athena.flow.vhdl.cases import NET, with_plain_cases

_LOCATION = re.compile(r"  /\*# (\S+):(\d+):\d+ \*/\n")
_MODULE = re.compile(rf"(?m)^module ({NET})")
_INSTANCE = re.compile(
    rf"(?ms)^  (?!always|assign|initial)({NET})( #\(\n.*?\)\)\n   )?( {NET} \(\n.*?\);)$"
)
_SYSTEMVERILOG_WORDS = """
    accept_on alias always_comb always_ff always_latch assume before bind bins binsof bit break
    byte chandle checker class clocking const constraint context continue cover covergroup
    coverpoint cross design dist do enum eventually expect export extends extern final first_match
    foreach forkjoin global iff ignore_bins illegal_bins implements implies import incdir include
    inside instance int interconnect interface intersect join_any join_none let liblist local logic
    longint matches modport nettype nexttime packed priority program property protected rand randc
    randcase randsequence ref reject_on restrict sequence shortint shortreal soft solve static
    string strong struct super tagged this throughout timeprecision timeunit typedef union unique
    unique0 until until_with untyped uwire var virtual void wait_order weak wildcard within
    cell config mailbox process semaphore
"""
_RESERVED = re.compile(
    rf"\"[^\"\n]*\"|\\\S+|/\*.*|\$\w+|\b({'|'.join(_SYSTEMVERILOG_WORDS.split())})\b"
)

_MENDS = (
    # A latch is written as a process on its enable, which synthesis would take for a wire.
    (rf"  always @\(({NET})\)\n    ({NET}) <= (.*);", r"  always @* if (\1) \2 <= \3;"),
    # Both signed remainders are written as unsigned ones. `mod` takes the divisor's sign.
    (rf"= ({NET}) % ({NET}); // srem", r"= $signed(\1) % $signed(\2);"),
    (
        rf"= ({NET}) % ({NET}); // smod",
        r"= $signed(\1) % $signed(\2) + ($signed(\1) % $signed(\2) != 0 && "
        r"($signed(\1) < 0) != ($signed(\2) < 0) ? $signed(\2) : 1'sb0);",
    ),
    # The net u1.y would clash with the port y of u1, once the hierarchy is flattened.
    (r"(\\[^\s.\"]+)\.(?=[^\s\"]* )", r"\1:"),
    (rf"  ({NET}) <= (.*); // addidx *", r"  assign \1 = \2;"),
    # What nothing drives is given a constant, which would hide it from the checks.
    (rf"  assign {NET} = \d+'bX; // \(signal\)\n", ""),
    (rf"  localparam ((?:\[\S+\] )?{NET}) = \d+'bZ;", r"  wire \1;"),
)
_ROTATION = re.compile(
    rf"  ({NET}) <= std_logic_vector \(rotate_left \(\$unsigned\(({NET})\), "
    rf"to_integer \(\$unsigned\(({NET})\)\)\)\);"
)

Spelling = Callable[[str], Mapping[str, str]]


def repair(verilog: str, prefix: str, spelling_of: Spelling) -> str:
    """`spelling_of` gives, for a module from outside the VHDL, its names by their lower case."""
    for wrong, right in _MENDS:
        verilog = re.sub(wrong, right, verilog)
    modules = re.split(r"(?m)^(?=module )", verilog)
    verilog = "".join(with_plain_cases(_with_rotations(module)) for module in modules)
    own = set(_MODULE.findall(verilog))

    def mend_instance(instance: re.Match[str]) -> str:
        module, connections = instance[1], (instance[2] or "") + instance[3]
        if module in own:
            return f"  {prefix}{_plain(module)}{connections}"
        spelling = spelling_of(_plain(module))

        def respell(name: str) -> str:
            return f"\\{spelling.get(_plain(name).lower(), _plain(name))} "

        connections = re.sub(rf"(?m)^    \.({NET})", lambda n: f".{respell(n[1])}", connections)
        return f"  {respell(module)}{connections}"

    verilog = _INSTANCE.sub(mend_instance, verilog)
    verilog = _MODULE.sub(lambda module: f"module {prefix}{_plain(module[1])}", verilog)
    verilog = re.sub(r"(?m)(?<=[;n]) +// ?[\w( )-]*$|//\(\w+\)$", "", verilog)
    verilog = _RESERVED.sub(lambda word: f"\\{word[1]} " if word[1] else word[0], verilog)
    return _with_line_marks(verilog)


def port_widths(verilog: str, module: str) -> dict[str, int]:
    """The ports of a repaired module, in order."""
    header = re.search(rf"(?s)module {module}\s*\((.*?)\);", verilog)
    ports = re.findall(
        rf"(?:input|output|inout) +(?:\[(\d+):0\] )?({NET})", header[1] if header else ""
    )
    return {_plain(name): int(top_bit or 0) + 1 for top_bit, name in ports}


def _plain(name: str) -> str:
    return name.strip().removeprefix("\\")


def _with_rotations(module: str) -> str:
    """A rotation is written in VHDL."""

    def rotate(cell: re.Match[str]) -> str:
        result, value, by = cell.groups()
        declared = re.search(rf"wire \[(\d+):0\] {re.escape(result)};", module)
        width = int(declared[1]) + 1 if declared else 1
        return f"  assign {result} = {{{value}, {value}}} << {by} % {width} >> {width};"

    return _ROTATION.sub(rotate, module)


def _with_line_marks(verilog: str) -> str:
    def mark(statements: re.Match[str]) -> str:
        file, line = statements[1], statements[2]
        return f'`line {line} "{file}" 0\n' + statements[3].replace("\n", " ") + "\n"

    located = rf"(?s){_LOCATION.pattern}(.*?)(?=  /\*# |endmodule)"
    # Declarations have no place of their own, and must not inherit one.
    return re.sub(located, mark, verilog).replace("endmodule\n", 'endmodule\n`line 1 "vhdl" 0\n')
