"""Asks Verilator what a hierarchy holds: each module's ports and parameters."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from athena.flow.netlist import Port
from athena.flow.runner import StageRunner
from athena.flow.stage import Stage
from athena.flow.templates import render, render_bytes
from athena.model.core import Core
from athena.toolchain.tools import find_tool
from athena.verify.subject import Subject
from athena.verify.verilator import refusal

Node = dict[str, Any]


@dataclass(frozen=True)
class Module:
    """A module with one set of parameter values."""

    name: str
    parameters: dict[str, str]  # bits, or else Verilator's own description
    ports: dict[str, Port]


def instance_of(subject: Subject) -> bytes:
    """A top module that holds the subject, with its parameters and nothing connected."""
    return render_bytes("simulate/holder.sv.j2", subject=subject)


def outline(core: Core, subject: Subject, stages: StageRunner) -> tuple[list[Module], Subject]:
    """The modules, and the subject in the dialect that reads: SystemVerilog, if it can."""
    failures = []
    for strict in dict.fromkeys([False, subject.strict_verilog]):
        attempt = replace(subject, strict_verilog=strict)
        stage = Stage(
            name="outline",
            title=f"reading {subject.top} for simulation",
            script=render("simulate/outline.sh.j2", subject=attempt, is_bench=True),
            tools={"verilator": find_tool("verilator")},
            files={**subject.sources, **subject.includes, "athena_top.sv": instance_of(subject)},
            outputs=("outline.json",),
            lasting_failure="%Error",
        )
        if (run := stages.attempt(stage)).ok:
            return _modules(json.loads(run.read("outline.json"))), attempt
        failures.append(run)
    raise refusal(core, failures[0], f"reading {subject.top}")


def _modules(tree: Node) -> list[Module]:
    types = {node["addr"]: node for table in tree["miscsp"] for node in table.get("typesp", ())}
    modules = []
    for module in tree["modulesp"]:
        variables = [node for node in module.get("stmtsp", ()) if node["type"] == "VAR"]
        parameters = {v["origName"]: _value(v["valuep"]) for v in variables if v.get("isGParam")}
        ports = {
            v["origName"]: Port(v["origName"], direction, ("x",) * _width(v["dtypep"], types))
            for v in variables
            if (direction := v.get("direction", "NONE").lower()) != "none"
        }
        modules.append(Module(module["origName"], parameters, ports))
    return modules


def _value(nodes: list[Node]) -> str:
    if len(nodes) == 1 and (number := re.fullmatch(r"(\d+)'s?h([0-9a-f]+)", nodes[0]["name"])):
        return f"{int(number[2], 16):0{number[1]}b}"
    children = (_value(part) for node in nodes for part in node.values() if isinstance(part, list))
    return " ".join([*(node["name"] for node in nodes), *children]).strip()


def _width(address: str, types: dict[str, Node]) -> int:
    node = types.get(address, {})
    ends = re.findall(r"-?\d+", node.get("range") or node.get("declRange") or "0:0")
    inner = node.get("refDTypep", "UNLINKED")
    each = _width(inner, types) if inner in types and inner != address else 1
    return (abs(int(ends[0]) - int(ends[1])) + 1) * each
