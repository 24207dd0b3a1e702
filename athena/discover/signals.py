"""Finds the top's clock and reset, by following each input to where it is used."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from athena.discover import verilog_units
from athena.discover.closure import SourceSet
from athena.discover.notes import Entry, Note, todo
from athena.discover.units import Unit, synthesized

# A level is that at which the signal loads constants; "async" says that it needs no clock to.
Use = Literal["clock", "async", "high", "low"]
_INVERSE: dict[Use, Use] = {"high": "low", "low": "high"}
_CLOCK_NAME = re.compile(r"(?:\w*_)?[a-z]?(?:clk|clock)(?:_?i|_in|\d*)", re.IGNORECASE)
_RESET_NAME = re.compile(r"(?:^|_)[a-z]{0,2}(?:rst|reset)(?:[nbi]|ni|\d*)(?:_|$)", re.IGNORECASE)
_NOT_A_RESET = re.compile(r"(?:^|_)(?:first|burst|worst)(?:_|$)", re.IGNORECASE)
_LOW_NAME = re.compile(r"(?:rst|reset)_?(?:[nbl]|ni)(?:_|$)|(?:^|_)n_?(?:rst|reset)", re.IGNORECASE)
_SIGNAL = r"(?P<not>[!~]\s*|not\b[\s(]*)?(?P<name>[A-Za-z_][\w$]*)\)?"
_TEST = re.compile(
    rf"\bif\b[\s(]*{_SIGNAL}\s*(?:(?P<op>===?|!==?|/?=)\s*(?:1?'[bdh]?)?(?P<level>[01])'?)?[\s)]*"
    r"(?:then\b|begin\b)?\s*[\w$.]+\s*(?:\[[^;=]*\]\s*|\([^;=]*\)\s*)?(?:<=|:=|=)\s*(?:#\s*\d+\s+)?"
    r"(?P<value>[^;]{1,80});"
)
_CONSTANT = re.compile(r"""\(\s*others\b.*|[\d'{`].*|[a-z]?"".*|true|false|[A-Z][A-Z\d_]+""", re.S)
_ALIAS = re.compile(rf"(?:\b(?:assign|wire)\s+([\w$]+)\s*=|\b(\w+)\s*<=)\s*{_SIGNAL}\s*;")


class Tracer:
    def __init__(self, chosen: SourceSet, defines: Mapping[str, str]) -> None:
        self._units: dict[str, list[tuple[Unit, bool]]] = defaultdict(list)
        # Now that the files are known, every macro has its one value.
        macros = {**defines, "SYNTHESIS": ""}
        for file in dict.fromkeys([*reversed(chosen.included), *(f for f, _ in chosen.sources())]):
            reading = file.synthesis
            if not file.is_vhdl and "`" in file.text:
                reading = verilog_units.read(synthesized(file.text), macros)
            for unit in reading.units:
                if unit.kind in ("module", "architecture"):
                    self._units[unit.name.lower()].append((unit, file.is_vhdl))
        self._links: dict[str, dict[str, list[tuple[str, str, bool]]]] = {}
        self._uses: dict[str, dict[str, set[Use]]] = {}

    def unit(self, name: str) -> Unit | None:
        return next((unit for unit, _ in self._units[name.lower()] if unit.can_be_top), None)

    def uses(self, module: str, port: str) -> set[Use]:
        found: set[Use] = set()
        waiting = [(module.lower(), port.lower(), False)]
        seen = set(waiting)
        while waiting:
            module, signal, is_inverted = waiting.pop()
            self._study(module)
            uses = self._uses[module][signal]
            found |= {_INVERSE.get(use, use) for use in uses} if is_inverted else uses
            steps = {
                (m, s, inverts != is_inverted) for m, s, inverts in self._links[module][signal]
            }
            waiting += steps - seen
            seen |= steps
        return found

    def _study(self, module: str) -> None:
        if module in self._uses:
            return
        uses = self._uses[module] = defaultdict(set)
        links = self._links[module] = defaultdict(list)
        ports = [port.name.lower() for unit, _ in self._units[module] for port in unit.ports]
        for unit, is_vhdl in self._units[module]:
            for name, use in _direct_uses(unit.code, is_vhdl, ports):
                uses[name.lower()].add(use)
            for alias in _ALIAS.finditer(unit.code):
                if target := alias[2 if is_vhdl else 1]:
                    links[alias["name"].lower()].append(
                        (module, target.lower(), bool(alias["not"]))
                    )
            for instance in unit.instances:
                for port, text in self._by_name(instance.module, instance.connections):
                    if signal := re.fullmatch(_SIGNAL, text):
                        link = instance.module.lower(), port.lower(), bool(signal["not"])
                        links[signal["name"].lower()].append(link)

    def _by_name(
        self, module: str, connections: Sequence[tuple[str | int, str]]
    ) -> Iterator[tuple[str, str]]:
        ports = [port.name for port in unit.ports] if (unit := self.unit(module)) else []
        for port, signal in connections:
            if port == "*":
                yield from ((name, name) for name in ports if name not in dict(connections))
            elif isinstance(port, str):
                yield port, signal
            elif port < len(ports):
                yield ports[port], signal


def _direct_uses(code: str, is_vhdl: bool, ports: list[str]) -> Iterator[tuple[str, Use]]:
    declared = " ".join(re.findall(r"\b(?:signal|variable)\s+([\w\s,]+):", code))
    varying = {*ports, *re.findall(r"\w+", declared)}
    for test in _TEST.finditer(code):
        # VHDL has lost its letter case, so there a constant cannot be told by its capitals.
        value = test["value"].strip()
        is_name = is_vhdl and value.isidentifier()
        if (is_name or _CONSTANT.fullmatch(value)) and value.lower() not in varying:
            flips = bool(test["not"]) + (test["level"] == "0") + ((test["op"] or "=")[0] in "!/")
            yield test["name"], "low" if flips % 2 else "high"
    if is_vhdl:
        edges = re.findall(r"(?:rising|falling)_edge\s*\(\s*(\w+)\s*\)|\b(\w+)\s*'\s*event", code)
        yield from (("".join(names), "clock") for names in edges)
        return
    for event in re.finditer(r"@\s*\(([^()]*)\)", code):
        edges = re.findall(r"\b(pos|neg)edge\s+([\w$]+)", event[1])
        block = re.split(r"\balways", code[event.end() : event.end() + 2000])[0]
        tested = re.findall(r"\bif[\s(!~]+([\w$]+)", block) if len(edges) > 1 else []
        for edge, name in edges:
            if name in tested:
                yield name, "async"
                yield name, "high" if edge == "pos" else "low"
            else:
                yield name, "clock"


def clock_and_reset(tracer: Tracer, top: Unit, stated_clocks: Sequence[str]) -> list[Entry]:
    inputs = [port.name for port in top.ports if port.is_input and port.is_bit]
    uses = {name: tracer.uses(top.name, name) for name in inputs}
    clocks = [name for name in inputs if "clock" in uses[name]]
    resets = {
        name: uses[name]
        for name in inputs
        if name not in clocks
        and ("async" in uses[name] or (_RESET_NAME.search(name) and not _NOT_A_RESET.search(name)))
    }
    return [_clock(inputs, clocks, stated_clocks), _reset(resets)]


def _clock(inputs: list[str], used: list[str], stated: Sequence[str]) -> Entry:
    spelling = {name.lower(): name for name in inputs}
    given = [spelling[name.lower()] for name in stated if name.lower() in spelling]
    notes = [
        todo(f"The design file names the clock {name}, but the top has no such one-bit input.")
        for name in stated
        if name.lower() not in spelling
    ]
    found = list(dict.fromkeys(given + used)) or list(filter(_CLOCK_NAME.fullmatch, inputs))
    if not found:
        text = "No clock was found. If the core has one, the run finds it in the netlist."
        return Entry("clock", None, [*notes, Note(text)])
    if len(found) > 1 and len(given) != 1:
        text = f"There are {len(found)} clocks: {', '.join(found)}. "
        text += "Nothing runs until 'clock' names the one whose frequency counts."
        return Entry("clock", found[0], [*notes, todo(text)], is_on=False)
    reason = "the design file names it" if given else "registers take its edge"
    text = f"The clock is {found[0]}: {reason if given or used else 'only its name says so'}."
    text += f" Other clocks: {', '.join(found[1:])}." * (len(found) > 1)
    return Entry("clock", found[0], [*notes, Note(text)])


def _reset(resets: Mapping[str, set[Use]]) -> Entry:
    if not resets:
        return Entry("reset", None, [Note("No reset was found.")])
    name, uses = next(iter(resets.items()))
    by_name = "low" if _LOW_NAME.search(name) else "high"
    levels = sorted(uses & {"high", "low"})
    level = levels[0] if len(levels) == 1 else by_name
    value = {"port": name, "active": "low"} if level == "low" else name
    if len(resets) > 1:
        text = f"There are {len(resets)} possible resets: {', '.join(resets)}. Name the main one."
        return Entry("reset", value, [todo(text)], is_on=False)
    text = f"The reset is {name}, active {level}"
    if len(levels) > 1:
        note = todo(f"{text} by its name alone: the HDL tests it at both levels. Check that.")
    elif not levels:
        note = todo(f"{text} by its name alone: no use of it shows the level. Check that.")
    elif level == "high" and by_name == "low":
        note = todo(f"{text} by its use, though its name says low. Check that.")
    else:
        note = Note(f"{text}: registers are reset at that level.")
    return Entry("reset", value, [note])
