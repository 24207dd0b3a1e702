"""Checks the tools of this machine, and installs the pinned ones."""

from collections.abc import Sequence
from typing import Any

from athena.design.targets import all_targets, choose_target
from athena.flow.runner import Workshop, install_tool
from athena.model.errors import AthenaError, ToolUnavailable
from athena.toolchain.tools import COMPILER, find_tool, variable_for


def examine_tools(targets: Sequence[str] = ()) -> list[dict[str, Any]]:
    return [_examine(name, needed_for) for name, needed_for in _tools_for(targets).items()]


def install_tools(targets: Sequence[str], workshop: Workshop) -> None:
    """Installs all that can be had, and only then fails for the rest."""
    problems = []
    for name in _tools_for(targets):
        if name != COMPILER:  # it comes from the system, and the examination says if it is missing
            try:
                install_tool(find_tool(name), workshop, "setup")
            except ToolUnavailable as error:
                problems.append(str(error))
    if problems:
        raise ToolUnavailable("\n".join(problems))


def _tools_for(targets: Sequence[str]) -> dict[str, list[str]]:
    tools = {"yosys": ["synthesis"], "verilator": ["simulation"], COMPILER: ["simulation"]}
    for target in [choose_target(text).target for text in targets] or all_targets():
        if target.router:
            tools.setdefault(target.router, []).append(target.name)
    return tools if targets else tools | {"ghdl": ["VHDL"]}


def _examine(name: str, needed_for: list[str]) -> dict[str, Any]:
    row: dict[str, Any] = {
        "tool": name,
        "needed_for": ", ".join(needed_for),
        "status": "ok",
        "source": None,
        "version": None,
        "variable": variable_for(name),
        "advice": None,
    }
    try:
        tool = find_tool(name)
        row |= {"source": "pinned" if tool.is_pinned else tool.command[0], "version": tool.version}
        if tool.is_installed:
            tool.report_version()
        else:
            flag = f" --target {needed_for[0]}" if name.startswith("nextpnr") else ""
            row |= {
                "status": "missing",
                "advice": f"Installs on first use, or now: athena setup{flag}",
            }
    except AthenaError as error:
        row |= {"status": "broken", "advice": str(error)}
    return row
