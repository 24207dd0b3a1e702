"""A family's primitives as VHDL sees them: the vendor's package of components."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from athena import vhdl_text
from athena.flow.runner import StageRunner
from athena.flow.stage import Stage
from athena.flow.templates import render_bytes
from athena.model.core import InputFile
from athena.model.target import Target
from athena.toolchain.tools import find_tool

_STANDARD_LIBRARIES = {"work", "ieee", "std"}
_COMPONENT_PACKAGE = re.compile(r"(?i)\buse\s+(\w+)\s*\.\s*(\w*components)\b")
_MODES = {"input": "in", "output": "out", "inout": "inout"}


def read_primitives(target: Target, stages: StageRunner) -> dict[str, dict[str, Any]]:
    """Each primitive's ports and parameters, in the form of Yosys's JSON."""
    script = render_bytes(
        "vhdl/primitives.ys.j2", primitives=target.primitives, wrappers=target.wrappers_template
    )
    stage = Stage(
        name="primitives",
        title=f"listing the primitives of {target.name}",
        script="yosys -s primitives.ys",
        tools={"yosys": find_tool("yosys")},
        files={"primitives.ys": script},
        outputs=("primitives.json",),
    )
    return dict(json.loads(stages.run(stage).read("primitives.json"))["modules"])


def vendor_packages(
    files: Sequence[InputFile], target: Target, stages: StageRunner
) -> list[InputFile]:
    """Stand-ins for packages such as unisim.vcomponents, with the primitives that are used."""
    supplied = _STANDARD_LIBRARIES | {file.library for file in files}
    code = "\n".join(vhdl_text.code_only(file.text) for file in files).lower()
    wanted = sorted({use for use in _COMPONENT_PACKAGE.findall(code) if use[0] not in supplied})
    if not wanted:
        return []
    own = {unit.name.lower() for file in files for unit in vhdl_text.units(file.text)}
    own |= set(re.findall(r"\bcomponent\s+(\w+)", code))
    used = {name.lower() for file in files for name in vhdl_text.instantiated(file.text)} - own
    components = {
        name: _component(module)
        for name, module in read_primitives(target, stages).items()
        if name.lower() in used
    }
    return [
        InputFile(
            f"vendor/{library}_{package}.vhd",
            render_bytes("vhdl/components.vhd.j2", package=package, components=components),
            Path(f"{library}.{package}"),
            library,
        )
        for library, package in wanted
    ]


def _component(module: Mapping[str, Any]) -> dict[str, list[str]]:
    defaults = module.get("parameter_default_values", {})
    ports = []
    for name, port in module["ports"].items():
        width, is_input = len(port["bits"]), port["direction"] == "input"
        kind = "std_ulogic" if width == 1 else f"std_logic_vector({width - 1} downto 0)"
        default = " := " + ("'0'" if width == 1 else "(others => '0')")
        ports.append(f"{name} : {_MODES[port['direction']]} {kind}{default * is_input}")
    generics = [f"{name} : {_generic_type(name, value)}" for name, value in defaults.items()]
    return {"generics": generics, "ports": ports}


def _generic_type(name: str, default: str) -> str:
    """Yosys keeps no types, so the default's shape and the vendors' habits stand in for them."""
    if not re.fullmatch("[01xz]+", default):
        return f'string := "{default.rstrip()}"'
    bits = re.sub("[xz]", "0", default)
    if len(bits) == 1:
        return f"bit := '{bits}'"
    if len(bits) == 32 and not name.upper().startswith(("INIT", "SRVAL")):
        return f"integer := {int(bits, 2) - (int(bits[0]) << 32)}"
    return f'bit_vector := "{bits}"'
