"""Reads the units of a Verilog or SystemVerilog file."""

import re
from collections.abc import Container, Iterator

from athena import verilog_text
from athena.discover.units import Instance, Need, Port, Reading, Unit, bracketed

_NAME = r"[A-Za-z_][\w$]*"
_UNIT = re.compile(
    r"(?<![\w$`])(?P<kind>module|macromodule|interface|package|program|primitive)\s+"
    rf"(?:automatic\s+|static\s+)?(?P<name>{_NAME})(?=\s*(?:[#(;`]|import\b))"
)
_INSTANCE = re.compile(rf"(?<![\w$.`'#@])({_NAME})(?=\s*#|\s+(?:{_NAME}\s*[(\[]|\\))")
_INSTANCE_NAME = re.compile(rf"\s*({_NAME}|\\\S+)\s*(?:\[[^\]\n]*\]\s*)*(?=\()")
_PARAMETERS = re.compile(r"\s*#\s*(?:(?=\()|[\w.]+)")
_LABEL = re.compile(rf"\b(begin|end\w*|fork|join\w*)\s*:\s*{_NAME}")
_KEYWORDS = """
    always always_comb always_ff always_latch and assert assign assume automatic before begin bind
    bit buf bufif0 bufif1 byte case casex casez class cmos const constraint cover covergroup
    coverpoint deassign default defparam disable do else end endcase endfunction endgenerate
    endtask endspecify endproperty endsequence enum event expect export extends extern final for
    force foreach forever fork function generate genvar if iff import initial inout input inside
    int integer interface join localparam logic longint macromodule modport module nand negedge
    new nmos nor not notif0 notif1 or output packed parameter pmos posedge primitive priority
    program property pulldown pullup rand real ref reg release repeat restrict return sequence
    shortint signed specify static string struct supply0 supply1 task time tran tranif0 tranif1
    tri type typedef union unique unique0 unsigned var virtual void wait while wire with xnor xor
"""
_RESERVED = frozenset(_KEYWORDS.split())
_DIRECTIVES = re.compile(
    r"define|undef|undefineall|ifn?def|elsif|else|endif|include|timescale|resetall|line|pragma"
    r"|default_\w+|(?:end)?celldefine|(?:no)?unconnected_drive|(?:begin|end)_keywords|__\w+__"
)


def defined_macros(text: str) -> list[str]:
    return re.findall(r"`define[ \t]+(\w+)", verilog_text.code_only(text))


def tested_macros(text: str) -> list[str]:
    return re.findall(r"`(?:ifn?def|elsif)\s+(\w+)", verilog_text.code_only(text))


def read(text: str, macros: dict[str, str], undecided: Container[str] = ()) -> Reading:
    given = set(macros)
    active = verilog_text.preprocess(text, macros, undecided)
    code = _LABEL.sub(r"\1 ", verilog_text.code_only(active))
    # Attributes stand anywhere, and a function's header looks like an instance.
    code = re.sub(r"\(\*(?!\s*\))[^;]{0,500}?\*\)", " ", code)
    code = re.sub(r"\b(function|task)\b[^;(]{0,200}", r"\1 ", code)
    units = list(_units(code))
    needs = [Need("header", name) for name, included in verilog_text.strings(active) if included]
    packages = re.findall(rf"(\bimport\s+)?(?<![\w$])({_NAME})\s*::", code)
    needs += [Need("package", name, is_optional=not imports) for imports, name in packages]
    needs += [Need("module", instance.module) for instance in _instances(code)]
    # An interface may appear only as the type of a port.
    types = re.findall(rf"[(,]\s*({_NAME})(?:\.{_NAME})?\s+{_NAME}\s*(?=[,)])", code)
    needs += [Need("module", name, is_optional=True) for name in types if name not in _RESERVED]
    used = (name for name in re.findall(r"`(\w+)", code) if not _DIRECTIVES.fullmatch(name))
    needs += [Need("macro", name) for name in used if name not in macros]
    tested = (name for name in tested_macros(text) if name not in macros)
    needs += [Need("macro", name, is_optional=True) for name in tested]
    units += [Unit("macro", name) for name in macros if name not in given]
    return Reading(units, list(dict.fromkeys(needs)))


def _units(code: str) -> Iterator[Unit]:
    starts = list(_UNIT.finditer(code))
    for start, end in zip(starts, [*(s.start() for s in starts[1:]), len(code)], strict=False):
        body = code[start.end() : end]
        if start["kind"] == "package":
            yield Unit("package", start["name"])
            continue
        ports, parameters = _header(body)
        yield Unit(
            "module",
            start["name"],
            can_be_top=start["kind"].endswith("module"),
            ports=ports,
            parameters=parameters,
            instances=list(_instances(body)),
            code=body,
        )


def _header(body: str) -> tuple[list[Port], dict[str, bool]]:
    body = re.sub(r"\b(function|task)\b.*?(?:\bend\1\b|\Z)", " ", body, flags=re.DOTALL)
    body = re.sub(r"\bimport\b[^;]*;", " ", body)
    declared, position = list[str](), 0
    if opening := re.match(r"\s*#\s*(?=\()", body):
        declared, position = bracketed(body, opening.end())
    for statement in re.findall(r"\bparameter\b([^;]*);", body[position:]):
        declared += bracketed(f"({statement})", 0)[0]
    parameters = {
        name: "=" in item for item in declared if "localparam" not in item and (name := _last(item))
    }
    listed = list[str]()
    if opening := re.compile(r"\s*(?=\()").match(body, position):
        listed, position = bracketed(body, opening.end())
    # Ports that only the body describes keep the order of the header.
    ports = {name: Port(name, False, False) for name in map(_last, listed) if name}
    statements = re.findall(r"\b(?:input|output|inout)\b[^;]*", body[position:])
    for items in [listed, *(bracketed(f"({statement})", 0)[0] for statement in statements)]:
        is_input = is_bit = False
        for item in items:
            if not re.fullmatch(_NAME, item):  # a bare name is like the one before it
                is_input, is_bit = bool(re.search(r"\binput\b", item)), "[" not in item
            if (name := _last(item)) in ports:
                ports[name] = Port(name, is_input, is_bit)
    return list(ports.values()), parameters


def _last(declaration: str) -> str:
    """The name that a declaration declares."""
    names = re.findall(_NAME, re.sub(r"\[[^\]]*\]", " ", declaration).partition("=")[0])
    return str(names[-1]) if names else ""


def _instances(code: str) -> Iterator[Instance]:
    for start in _INSTANCE.finditer(code):
        if start[1] in _RESERVED:
            continue
        position = start.end()
        if parameters := _PARAMETERS.match(code, position):
            position = parameters.end()
            if code.startswith("(", position):
                position = bracketed(code, position)[1]
        name = _INSTANCE_NAME.match(code, position)
        if name and name[1] not in _RESERVED:
            items = bracketed(code, name.end())[0]
            yield Instance(start[1], tuple(map(_connection, range(len(items)), items)))


def _connection(index: int, item: str) -> tuple[str | int, str]:
    if named := re.fullmatch(r"\.\s*([\w$*]+)\s*(?:\((.*)\))?", item, re.DOTALL):
        return named[1], named[1] if named[2] is None else named[2].strip()
    return index, item
