"""Fits GHDL's Verilog in beside the user's: its names, and the VHDL line of each statement."""

import re
from collections.abc import Callable, Mapping

from athena.flow.vhdl.cases import NET
from athena.flow.vhdl.mends import LOCATION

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

_SIGNAL = re.compile(rf"{LOCATION}  (?:assign|always @\*) (?P<name>{NET}) = ")
_DECLARATION = re.compile(rf"(?m)^  (?:wire|reg) (?:\[\S+\] )?({NET});")
_NOWHERE = '`line 1 "vhdl" 0\n'

Spelling = Callable[[str], Mapping[str, str]]


def fit_in(modules: list[str], prefix: str, spelling_of: Spelling) -> str:
    """`spelling_of` gives, for a module from outside the VHDL, its names by their lower case."""
    verilog = "".join(map(_with_declarations_marked, modules))
    # The net u1.y would clash with the port y of u1, once the hierarchy is flattened.
    verilog = re.sub(r'(\\[^\s."]+)\.(?=[^\s"]* )', r"\1:", verilog)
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


def _mark(located: re.Match[str]) -> str:
    return f'`line {located["line"]} "{located["file"]}" 0\n'


def _with_declarations_marked(module: str) -> str:
    marks = {signal["name"]: _mark(signal) for signal in _SIGNAL.finditer(module)}
    return _DECLARATION.sub(lambda wire: marks.get(wire[1], _NOWHERE) + wire[0], module)


def _with_line_marks(verilog: str) -> str:
    def mark(statements: re.Match[str]) -> str:
        return _mark(statements) + statements["code"].replace("\n", " ") + "\n"

    located = rf"(?s){LOCATION}(?P<code>.*?)(?=  /\*# |endmodule)"
    return re.sub(located, mark, verilog).replace("endmodule\n", f"endmodule\n{_NOWHERE}")
