"""Reads a core's HDL, which is where mistakes in it and in the descriptor show."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from athena import vhdl_text
from athena.flow.checks import Findings, check_latches_unclocked, check_rtl
from athena.flow.clocks import Clocks, find_clocks
from athena.flow.netlist import Netlist, Port, read_netlist
from athena.flow.reader import Reader, read_hdl
from athena.flow.runner import StageRunner
from athena.flow.stage import Artifact
from athena.flow.vhdl.bridge import WANTED, Bridge, bridges, generic_values
from athena.flow.vhdl.ghdl import find_entity
from athena.flow.vhdl.translate import Translation, translate
from athena.model.core import Core, InputFile
from athena.model.errors import InputError, RunFailure, suggest
from athena.model.target import Target

_MAX_LANGUAGE_CHANGES = 16  # from the top down; more than that is recursion without an end


@dataclass(frozen=True)
class Elaboration:
    rtlil: Artifact
    netlist: Netlist
    clocks: Clocks
    findings: Findings
    reader: Reader
    vhdl_top: Translation | None

    @property
    def ports(self) -> dict[str, Port]:
        return self.netlist.ports

    @property
    def built_ports(self) -> dict[str, Port]:
        """The core's ports, and those through which each latch's feedback runs."""
        ends = (("in", "input"), ("out", "output"))
        names = (
            (f"athena_latch{n}_{end}", way)
            for n in range(self.findings.latches)
            for end, way in ends
        )
        return self.ports | {name: Port(name, way, ("x",)) for name, way in names}

    @property
    def is_translated(self) -> bool:
        return any(file.name.startswith("vhdl/") for file in self.reader.hdl.sources)


def elaborate(core: Core, target: Target, stages: StageRunner) -> Elaboration:
    hdl = core.hdl
    is_vhdl = find_entity(hdl.top, hdl.vhdl) is not None
    if not is_vhdl:
        _check_top(core)
    vhdl_top = translate(core, hdl.top, hdl.parameters, target, stages) if is_vhdl else None
    to_entities = bridges(hdl.vhdl, hdl.verilog + hdl.includes)
    for _ in range(_MAX_LANGUAGE_CHANGES):
        run, reader = read_hdl(core, _as_verilog(core, vhdl_top, to_entities), target, stages)
        as_written = read_netlist(run.read("drivers.json"))
        if not _translate_wanted(core, as_written, to_entities, target, stages):
            break
    else:
        raise RunFailure("the Verilog and the VHDL instantiate each other without end.")
    netlist = read_netlist(run.read("core.json"))
    findings = check_rtl(core, as_written, netlist)
    clocks = find_clocks(core, netlist)
    check_latches_unclocked(core, netlist, clocks)
    return Elaboration(run.artifact("core.il"), netlist, clocks, findings, reader, vhdl_top)


def _as_verilog(core: Core, top: Translation | None, to_entities: dict[str, Bridge]) -> Reader:
    translations = [t for bridge in to_entities.values() for t in bridge.translations.values()]
    texts = {t.module: t.verilog for t in [*translations, top] if t}
    texts |= {name: bridge.verilog() for name, bridge in to_entities.items()}
    # They come first, where no directive of the user's has taken effect.
    generated = (
        InputFile(f"vhdl/{n}.v", text.encode(), Path(n), modules=(n,)) for n, text in texts.items()
    )
    hdl = replace(core.hdl, sources=(*generated, *core.hdl.verilog))
    if top:
        hdl = replace(hdl, top=top.module, parameters={})
    return Reader(hdl, "".join(bridge.black_box() for bridge in to_entities.values()))


def _translate_wanted(
    core: Core,
    netlist: Netlist,
    to_entities: dict[str, Bridge],
    target: Target,
    stages: StageRunner,
) -> bool:
    """Translates each entity that the Verilog wants and lacks. Tells whether there was one."""
    wanted = [cell for cell in netlist.cells if cell["type"].startswith(WANTED)]
    for cell in wanted:
        bridge = to_entities[cell["type"].removeprefix(WANTED)]
        bits = bridge.wanted_bits(cell)
        if bits not in bridge.translations:
            values = generic_values(bridge.entity, bits)
            bridge.translations[bits] = translate(core, bridge.name, values, target, stages)
    return bool(wanted)


def _check_top(core: Core) -> None:
    files, top = core.hdl.sources + core.hdl.includes, core.hdl.top
    modules = [name for file in files for name in file.modules]
    for unit in (unit for file in core.hdl.vhdl for unit in vhdl_text.units(file.text)):
        if unit.kind == "configuration" and unit.name.lower() == top.lower():
            raise InputError(
                f"{core.places.of('top')}: '{top}' is a configuration. Name its entity, "
                f"'{unit.entity}', as top, and choose its parts with 'architectures'."
            )
    # A macro may supply a module's name, and then only the front end can tell.
    if top not in modules and not any(re.search(r"\bmodule\s+[`\\]", f.text) for f in files):
        raise InputError(
            f"{core.places.of('top')}: top module '{top}' is not in the sources. "
            + suggest(top, modules, "modules")
        )
