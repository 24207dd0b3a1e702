"""Finds the area of each module, in a synthesis of its own that keeps the hierarchy.

The core's area comes from a flat synthesis, in which a LUT may serve several modules and belongs
to none. So these figures show proportions, and need not add up to that area.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from athena.flow.elaborate import Elaboration
from athena.flow.fpga.area import count_usage
from athena.flow.fpga.synthesis import Synthesis
from athena.flow.netlist import MODULE, Netlist
from athena.flow.runner import StageRunner
from athena.flow.stage import Stage
from athena.flow.vhdl.translate import MODULE_PREFIX
from athena.model.core import Core
from athena.model.options import SynthOptions
from athena.model.target import RESOURCES, Target, Usage
from athena.toolchain.tools import find_tool

TEMPLATES = ["fpga/modules.ys.j2"]


def area_by_module(
    core: Core,
    rtl: Elaboration,
    target: Target,
    options: SynthOptions,
    flat: Synthesis,
    stages: StageRunner,
) -> list[dict[str, Any]]:
    """A row for each module, largest first, summed over its instances and without its children."""
    names = [name for file in core.hdl.sources + core.hdl.includes for name in file.modules]
    if len(names) <= 1:
        return [
            {"module": core.hdl.top, "instances": 1, **{str(k): v for k, v in flat.usage.items()}}
        ]
    stage = Stage(
        name="modules",
        title="area by module",
        script="yosys -s script.ys",
        tools={"yosys": find_tool("yosys")},
        files=rtl.reader.files(
            TEMPLATES[0],
            keeps_modules=True,
            target=target,
            options=options,
            drops_initial_values=flat.drops_initial_values,
        ),
        outputs=("modules.json",),
        lasting_failure="ERROR:",
    )
    modules = json.loads(stages.run(stage).read("modules.json"))["modules"]
    usage = {name: _own_usage(module, modules, target) for name, module in modules.items()}
    rows: dict[str, dict[str, Any]] = {}
    for module in _instances(MODULE, modules):
        name = core.hdl.top if module == MODULE else _source_name(module, modules[module], names)
        row = rows.setdefault(name, {"module": name, "instances": 0} | dict.fromkeys(RESOURCES, 0))
        row["instances"] += not _is_bridge(modules[module])
        row |= {resource: row[resource] + usage[module][resource] for resource in RESOURCES}
    return sorted(rows.values(), key=lambda row: (-row["luts"], row["module"]))


def _own_usage(module: dict[str, Any], modules: dict[str, Any], target: Target) -> Usage:
    cells = {name: cell for name, cell in module["cells"].items() if cell["type"] not in modules}
    return count_usage(Netlist(module | {"cells": cells}), target)


def _instances(name: str, modules: dict[str, Any]) -> Iterator[str]:
    yield name
    for cell in modules[name]["cells"].values():
        if cell["type"] in modules:
            yield from _instances(cell["type"], modules)


def _is_bridge(module: dict[str, Any]) -> bool:
    return any(name.endswith("vhdl.vhdl") for name in module["cells"])


def _source_name(name: str, module: dict[str, Any], declared: list[str]) -> str:
    """Each front end adds something to the name of a module with parameters."""
    written = MODULE_PREFIX.sub("", module["attributes"].get("hdlname", name)).lstrip("\\")
    starts = (n for n in declared if re.match(rf"(?i){re.escape(n)}($|[$_])", written))
    return max(starts, key=len, default=written)
