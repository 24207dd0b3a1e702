"""Rebuilds each sum of three or more operands as a tree of two-operand adders.

Yosys would compress it with full adders, which take two LUTs a bit where a carry chain takes one.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from math import log2

from athena.flow.netlist import Cell, Netlist, pins, read_netlist
from athena.flow.runner import StageRunner
from athena.flow.stage import Artifact, Stage
from athena.flow.templates import render_bytes
from athena.toolchain.tools import find_tool

TEMPLATES = ["sums/gather.ys.j2", "sums/trees.v.j2", "sums/trees.ys.j2"]
VERSION = 1  # part of a result's id: raise it when the same sums give other trees
_SUM = "$macc_v2"
# Rough delays, in levels of LUTs. They only order the operands.
_ADDER_LEVELS = 1.3
_GATE_LEVELS = 0.45
_FREE = {"$not", "$pos", "$buf", "$_NOT_"}
_ARITHMETIC = {"$alu", "$lt", "$le", "$gt", "$ge"}
_SHIFTS = {"$shl", "$shr", "$sshl", "$sshr", "$shift", "$shiftx"}


@dataclass(frozen=True)
class Operand:
    width: int
    is_signed: bool = False
    is_negated: bool = False
    settles: float = 0


@dataclass(frozen=True)
class Term:
    """An adder on two earlier terms, some bits of the sum's input, or else zero."""

    width: int
    operands: tuple[int, int] | None = None
    subtracts: bool = False
    bits: range = range(0)
    is_signed: bool = False


@dataclass(frozen=True)
class Sum:
    name: str
    parameters: tuple[str, ...]
    input_width: int
    width: int
    terms: list[Term]  # the last is the result


def with_adder_trees(rtlil: Artifact, stages: StageRunner) -> dict[str, bytes | Artifact]:
    """The files with which synthesis builds the trees: core.il, trees.ys and trees.v."""
    run = stages.run(
        Stage(
            name="sums",
            title="finding sums",
            script="yosys -s gather.ys",
            tools={"yosys": find_tool("yosys")},
            files={"core.il": rtlil, "gather.ys": render_bytes(TEMPLATES[0])},
            outputs=("words.json", "core_with_sums.il"),
        )
    )
    sums = list(_plan_sums(read_netlist(run.read("words.json"))))
    return {
        "core.il": run.artifact("core_with_sums.il"),
        "trees.v": render_bytes(TEMPLATES[1], sums=sums),
        "trees.ys": render_bytes(TEMPLATES[2], sums=sums),
    }


def plan_tree(operands: list[Operand], width: int) -> tuple[list[Term], float]:
    """The terms of a sum modulo 2 ** width, and when it settles. Huffman's rule, on delays."""
    terms: list[Term] = []
    waiting: list[tuple[float, int, bool]] = []
    offset = 0
    for operand in operands:
        bits, offset = range(offset, offset + operand.width), offset + operand.width
        heapq.heappush(waiting, (operand.settles, len(terms), operand.is_negated))
        own_width = width if operand.is_signed else max(1, min(operand.width, width))
        terms.append(Term(own_width, bits=bits, is_signed=operand.is_signed))
    if all(operand.is_negated for operand in operands):
        heapq.heappush(waiting, (-1, len(terms), False))
        terms.append(Term(1))
    while len(waiting) > 1:
        first, second = heapq.heappop(waiting), heapq.heappop(waiting)
        (_, left, is_negated), (_, right, other) = sorted((first, second), key=lambda e: e[2])
        subtracts = is_negated != other
        needed = width if subtracts else max(terms[left].width, terms[right].width) + 1
        heapq.heappush(waiting, (second[0] + _ADDER_LEVELS, len(terms), is_negated))
        terms.append(Term(min(needed, width), (left, right), subtracts))
    return terms, waiting[0][0]


def _plan_sums(netlist: Netlist) -> Iterator[Sum]:
    names = {id(cell): name for name, cell in netlist.named_cells.items()}
    settles: dict[int | str, float] = {}

    def latest(bits: list[int | str]) -> float:
        return max((settles.get(bit, 0) for bit in bits if isinstance(bit, int)), default=-1)

    for cell in netlist.in_order(c for c in netlist.cells if not _is_clocked(c)):
        if cell["type"] == _SUM and not int(cell["parameters"]["NPRODUCTS"], 2):
            inputs, width = cell["connections"]["C"], len(cell["connections"]["Y"])
            operands = [
                Operand(len(bits), is_signed, is_negated, latest(bits))
                for bits, is_signed, is_negated in _operands(cell)
            ]
            terms, done = plan_tree(operands, width)
            yield Sum(names[id(cell)], tuple(cell["parameters"]), len(inputs), width, terms)
        else:
            done = latest(list(pins(cell, "input"))) + _levels(cell)
        settles.update(dict.fromkeys(pins(cell, "output"), done))


def _operands(cell: Cell) -> Iterator[tuple[list[int | str], bool, bool]]:
    """Each one's bits, and whether it is signed and negated."""
    widths, signed, negated = (
        int(cell["parameters"][name], 2) for name in ("C_WIDTHS", "C_SIGNED", "ADDEND_NEGATED")
    )
    rest = cell["connections"]["C"]
    for index in range(int(cell["parameters"]["NADDENDS"], 2)):
        width = widths >> 16 * index & 0xFFFF
        yield rest[:width], bool(signed >> index & 1), bool(negated >> index & 1)
        rest = rest[width:]


def _is_clocked(cell: Cell) -> bool:
    return any(isinstance(bit, int) for bit in cell["connections"].get("CLK", ()))


def _levels(cell: Cell) -> float:
    kind, nets = cell["type"], cell["connections"]
    if kind in _FREE:
        return 0
    if kind in _ARITHMETIC:
        return _ADDER_LEVELS
    if kind == "$mul":
        return _ADDER_LEVELS * log2(min(len(nets["A"]), len(nets["B"])) + 1)
    if kind in _SHIFTS:
        return 0.7 * min(len(nets["B"]), log2(len(nets["A"]) + 1))
    if "ADDR" in nets:
        return max(1, len(nets["ADDR"]) - 3)
    inputs, outputs = (len(list(pins(cell, way))) for way in ("input", "output"))
    return _GATE_LEVELS * log2(max(2, inputs / max(outputs, 1)))
