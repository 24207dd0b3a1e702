"""Turns one VHDL entity, with all below it, into Verilog."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from athena import verilog_text
from athena.flow.runner import StageRunner
from athena.flow.stage import Stage
from athena.flow.templates import render
from athena.flow.vhdl import ghdl
from athena.flow.vhdl.mends import KeepsSign, mend
from athena.flow.vhdl.names import fit_in, port_widths
from athena.flow.vhdl.primitives import read_primitives, vendor_packages
from athena.model.core import Core
from athena.model.digest import short_id
from athena.model.target import Target
from athena.toolchain.tools import find_tool

TEMPLATES = [
    "vhdl/translate.sh.j2",
    "vhdl/primitives.ys.j2",
    "vhdl/components.vhd.j2",
    "vhdl/bridge.v.j2",
]
MODULE_PREFIX = re.compile(r"vhdl_[0-9a-f]{8}_")


@dataclass(frozen=True)
class Translation:
    module: str  # two translations with the same module are the same hardware
    verilog: str
    standard: str

    @cached_property
    def port_widths(self) -> dict[str, int]:
        return port_widths(self.verilog, self.module)


def translate(
    core: Core, entity: str, values: ghdl.Values, target: Target, stages: StageRunner
) -> Translation:
    hdl = core.hdl
    files, overrides = ghdl.with_generics(core, hdl.vhdl, entity, values, ("parameters",))
    found = ghdl.find_entity(entity, files)
    assert found is not None
    name, library = found[0].name, found[1].library

    def stage_for(setup: ghdl.Setup) -> Stage:
        return Stage(
            name="translate",
            title=f"translating {name} as VHDL-{setup.standard}",
            script=render(
                TEMPLATES[0], setup=setup, top=name, library=library, overrides=overrides
            ),
            tools={"ghdl": find_tool("ghdl")},
            files=setup.contents | {file.name: file.content for file in hdl.data},
            outputs=("translated.v", "signed.txt"),
            lasting_failure=ghdl.LASTING_FAILURE,
        )

    standards = [hdl.vhdl_standard] if hdl.vhdl_standard else ghdl.STANDARDS
    files += vendor_packages(files, target, stages)
    run, setup = ghdl.run_ghdl(core, files, standards, stage_for, stages)
    written = run.read("translated.v")
    prefix = f"vhdl_{short_id(written)[:8]}_"
    keeps_sign = _signed_resizes(run.read("signed.txt"), setup)
    modules = [mend(module, keeps_sign) for module in re.split(r"(?m)^(?=module )", written)]
    # A core may hold thousands of instances of one primitive.
    spelling_of = cache(lambda module: _spelling(module, core, target, stages))
    verilog = fit_in(modules, prefix, spelling_of)
    return Translation(prefix + name, verilog, setup.standard)


def _signed_resizes(signed_truncations: str, setup: ghdl.Setup) -> KeepsSign:
    nets = {f"n{number}" for number in re.findall(r"%(\d+):\S+ := \$strunc", signed_truncations)}
    lines = {file.name: file.text.split("\n") for file in setup.files} if nets else {}

    def keeps_sign(net: str, file: str, line: int, column: int) -> bool:
        # to_signed and its kin give the same cell, and do cut the sign off.
        if net not in nets or file not in lines:
            return False
        code = lines[file][line - 1].encode().decode("latin-1").expandtabs()[column - 1 :]
        return bool(re.match(r"(?i)(\w+\.)*resize\b", code))

    return keeps_sign


def _spelling(module: str, core: Core, target: Target, stages: StageRunner) -> Mapping[str, str]:
    """VHDL may name a Verilog module, and its ports and parameters, in any letter case."""
    for file in core.hdl.verilog + core.hdl.includes:
        code = verilog_text.code_only(file.text)
        if body := re.search(rf"(?is)\bmodule\s+({re.escape(module)}\b.*?)\bendmodule\b", code):
            # The first spelling of a name is the one in the module's header.
            return {name.lower(): name for name in reversed(re.findall(r"[\w$]+", body[1]))}
    for name, primitive in read_primitives(target, stages).items():
        if name.lower() == module.lower():
            names = [name, *primitive["ports"], *primitive.get("parameter_default_values", ())]
            return {name.lower(): name for name in names}
    return {}
