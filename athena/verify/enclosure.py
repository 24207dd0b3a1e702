"""Puts a core inside the user's own Verilog: an adapter or a testbench.

That Verilog chooses the core's parameters by itself. A check of another core than the one that
is built would prove nothing, so the two are compared first.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from athena.flow.elaborate import Elaboration
from athena.flow.netlist import MODULE, Port
from athena.flow.runner import StageRunner
from athena.flow.templates import render_bytes
from athena.flow.vhdl.bridge import UNSET, generic_values, spelling_in
from athena.flow.vhdl.ghdl import find_entity
from athena.flow.vhdl.translate import translate
from athena.model.core import Core, Hdl
from athena.model.errors import InputError, RunFailure, list_some
from athena.model.target import Target
from athena.verify.outline import Module, outline
from athena.verify.subject import Subject, source_subject


@dataclass(frozen=True)
class Enclosure:
    subject: Subject
    ports: dict[str, Port]


def enclose(
    core: Core,
    key: str,
    outer: Hdl,
    rtl: Elaboration,
    inner: Subject,
    target: Target,
    stages: StageRunner,
) -> Enclosure:
    """`key` names `outer` in the descriptor. `inner` is the core's RTL or netlist."""
    if outer.vhdl:
        raise InputError(
            f"{core.places.of(key)}: the {key} holds VHDL, which cannot be simulated together with "
            "Verilog. Write it in Verilog or SystemVerilog alone; the core may still be VHDL."
        )
    top, source = core.hdl.top, source_subject(rtl)
    entity = find_entity(top, core.hdl.vhdl) if rtl.vhdl_top else None
    spelling = spelling_in([file.text for file in outer.sources], top) if entity else {}

    def spell(name: str) -> str:
        return spelling.get(name.lower(), name)

    def stand_in(subject: Subject, parameters: Iterable[str]) -> Subject:
        ports = [(spell(name), port) for name, port in rtl.ports.items()]
        variables = {"name": spell(top), "parameters": parameters, "ports": ports, "unset": UNSET}
        text = render_bytes("simulate/stand_in.sv.j2", inner=subject.top, **variables)
        return replace(subject, sources={**subject.sources, "athena_stand_in.sv": text})

    generics = [spell(generic.name) for generic in entity[0].generics] if entity else []
    written = stand_in(source, generics) if entity else source
    modules, whole = outline(core, _around(written, outer), stages)
    instances = [module for module in modules if module.name == spell(top)]
    if not instances:
        raise unrelated(core, key, outer)
    if entity and rtl.vhdl_top:
        settings = [
            generic_values(entity[0], (instance.parameters[name] for name in generics))
            for instance in instances
        ]
        theirs = (translate(core, top, values, target, stages).module for values in settings)
        if rtl.vhdl_top.module not in theirs:
            raise other_parameters(core, key, [f"{k}={v}" for k, v in settings[0].items()])
    else:
        _compare_parameters(core, key, modules, source, stages)

    if inner.top == MODULE:
        # The user's Verilog may still need the core's packages and macros.
        with_modules = {file.name for file in rtl.reader.hdl.sources if file.modules}
        kept = {n: text for n, text in source.sources.items() if n not in with_modules}
        netlist = replace(whole, noun=inner.noun, top=MODULE, sources={**kept, **inner.sources})
        whole = _around(stand_in(netlist, instances[0].parameters), outer)
    return Enclosure(whole, next(m.ports for m in modules if m.name == outer.top))


def unrelated(core: Core, key: str, outer: Hdl) -> RunFailure:
    return RunFailure(
        f"{core.places.of(key)}: '{outer.top}' does not instantiate '{core.hdl.top}', so it says "
        f"nothing about that core. Name another {key}, or another top."
    )


def other_parameters(core: Core, key: str, theirs: list[str]) -> RunFailure:
    return RunFailure(
        f"{core.places.of(key)}: the {key} uses '{core.hdl.top}' with "
        f"{list_some(theirs) or 'its defaults'}, which is not the core that is built. "
        "Make its parameters agree with the descriptor's."
    )


def _compare_parameters(
    core: Core, key: str, simulated: list[Module], source: Subject, stages: StageRunner
) -> None:
    """Every module counts, since a defparam reaches below the top."""
    if not any(module.parameters for module in simulated):
        return
    for built in outline(core, source, stages)[0]:
        differences = [
            [
                f"{name}={_shown(value)}" + f" in '{built.name}'" * (built.name != source.top)
                for name, value in module.parameters.items()
                if _shown(value) != _shown(built.parameters.get(name, value))
            ]
            for module in simulated
            if module.name == built.name
        ]
        if differences and all(differences):
            raise other_parameters(core, key, differences[0])


def _shown(value: str) -> str:
    return str(int(value, 2)) if set(value) <= set("01") and 0 < len(value) < 10_000 else value


def _around(inner: Subject, outer: Hdl) -> Subject:
    # A bench's checks often stand under `ifndef SYNTHESIS.
    reset = b"`undef SYNTHESIS\n`undef YOSYS\n`define VERILATOR 1\n`default_nettype wire\n"
    own = {file.name: file.content for file in outer.sources}
    return replace(
        inner,
        top=outer.top,
        parameters=outer.parameters,
        sources={**inner.sources, "athena_simulation.v": reset, **own},
        includes={file.name: file.content for file in outer.includes},
        data={file.name: file.content for file in outer.data},
    )
