"""Drives a hash core through its vectors, and measures it."""

from collections.abc import Sequence
from dataclasses import dataclass

from athena.flow.netlist import Port
from athena.flow.runner import StageRunner
from athena.flow.stage import Stage
from athena.flow.templates import render_bytes
from athena.model.core import Core
from athena.model.errors import InputError, RunFailure
from athena.verify import cycles
from athena.verify.hash_bus import HashBus, find_hash_bus
from athena.verify.hash_plan import plan_messages, stimulus
from athena.verify.hash_trace import PATIENCE_CYCLES, Answer, check_trace
from athena.verify.rsp import HashVector, VectorFile
from athena.verify.subject import Subject
from athena.verify.verilator import build_simulator


@dataclass(frozen=True)
class Timing:
    cycles_per_block: float
    core_cycles_per_block: float | None
    overhead_cycles: float
    one_block_cycles: int
    cycles_by_message_bytes: dict[int, int]


@dataclass(frozen=True)
class HashCheck:
    vectors_passed: int
    block_bits: int
    digest_bits: int | None
    timing: Timing
    warnings: tuple[str, ...]


def check_hash_core(
    core: Core,
    subject: Subject,
    ports: dict[str, Port],
    clocks: tuple[str, ...],
    files: Sequence[VectorFile],
    stages: StageRunner,
) -> HashCheck:
    block_bits = core.descriptor.declared_operations()["hash"].block_bits
    assert block_bits is not None  # the loader demands it
    vectors = [vector for file in files for vector in file.vectors]
    digest_bits = 8 * len(vectors[0].digest) if vectors else None
    bus = find_hash_bus(core, ports, clocks, digest_bits or core.descriptor.properties.digest_bits)
    if bus.padding and block_bits % bus.width("in_data"):
        raise InputError(
            f"{core.places.of('padding')}: blocks of {block_bits} bits are not whole words of "
            f"{bus.width('in_data')} bits, so the driver cannot pad them. Check 'block_bits'."
        )
    messages = plan_messages(vectors, block_bits, bus)
    driver = render_bytes(
        "simulate/hash_driver.sv.j2",
        bus=bus,
        top=subject.top,
        parameters=subject.parameters,
        patience=PATIENCE_CYCLES,
    )
    simulator = build_simulator(core, subject, "driver", driver, stages)
    simulation = Stage(
        name=f"{subject.stage_prefix}-simulate",
        title=f"simulating the {subject.noun}",
        script="./simulator +verilator+rand+reset+2 +verilator+seed+1",
        tools={},
        files={
            **subject.data,
            "simulator": simulator,
            "stimulus.txt": stimulus(messages, bus, block_bits),
        },
        outputs=("trace.txt",),
    )
    answers = check_trace(stages.run(simulation).read("trace.txt"), messages, bus)
    check = HashCheck(
        vectors_passed=len(vectors),
        block_bits=block_bits,
        digest_bits=digest_bits,
        timing=_measure(core, answers, block_bits, bus),
        warnings=_warnings(core, files, vectors, block_bits),
    )
    _check_declarations(core, check, bus)
    return check


def _measure(core: Core, answers: list[Answer], block_bits: int, bus: HashBus) -> Timing:
    timed = {len(a.message.data): a for a in answers if a.message.vector is None}
    by_blocks = {n: timed[cycles.message_bytes(n, block_bits)] for n in cycles.BLOCK_COUNTS}
    line = cycles.fit({blocks: answer.cycles for blocks, answer in by_blocks.items()})
    if line is None:
        raise RunFailure(
            f"{core.places.of('block_bits')}: the core's time does not grow in equal steps of "
            f"{block_bits} bits, so cycles per block cannot be measured. Is 'block_bits' right?"
        )
    busy_line = cycles.fit({blocks: answer.busy_cycles for blocks, answer in by_blocks.items()})
    return Timing(
        cycles_per_block=float(line[0]),
        core_cycles_per_block=float(busy_line[0]) if bus.has("busy") and busy_line else None,
        overhead_cycles=float(line[1]),
        one_block_cycles=by_blocks[1].cycles,
        cycles_by_message_bytes={n: timed[n].cycles for n in cycles.SHORT_MESSAGE_BYTES},
    )


def _check_declarations(core: Core, check: HashCheck, bus: HashBus) -> None:
    operation, properties = (
        core.descriptor.declared_operations()["hash"],
        core.descriptor.properties,
    )
    timing = check.timing
    pairs = {
        ("cycles_per_block",): (operation.cycles_per_block, timing.cycles_per_block),
        ("core_cycles_per_block",): (operation.core_cycles_per_block, timing.core_cycles_per_block),
        ("properties", "digest_bits"): (properties.digest_bits, check.digest_bits),
        ("properties", "bus_bits"): (properties.bus_bits, bus.width("in_data")),
    }
    for key, (declared, measured) in pairs.items():
        # A third of a cycle cannot be typed exactly.
        if declared is not None and measured is not None and abs(declared - measured) > 0.005:
            by_key = core.places.by_key
            place = by_key.get(("operations", "hash", *key)) or core.places.of(*key)
            raise RunFailure(
                f"{place}: {key[-1]} is declared as {declared:g}, but measured as {measured:g}. "
                "Correct it, or remove it."
            )


def _warnings(
    core: Core, files: Sequence[VectorFile], vectors: list[HashVector], block_bits: int
) -> tuple[str, ...]:
    warnings = [
        f"{file.skipped} vectors of {file.name} end inside a byte, and were skipped."
        for file in files
        if file.skipped
    ]
    if vectors and all(8 * len(vector.message) <= block_bits for vector in vectors):
        warnings.append("no vector is longer than one block, so long messages are unchecked.")
    if core.adapter:
        warnings.append(
            f"cycles include those of the adapter '{core.adapter.top}', and area does not."
        )
    return tuple(warnings)
