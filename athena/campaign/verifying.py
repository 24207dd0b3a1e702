"""Makes each check that a core has, at one level, and keeps a record of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import PurePath
from typing import Any, Literal

from athena.campaign.evidence import Evidence, now, status_after
from athena.flow.elaborate import Elaboration
from athena.flow.runner import StageRunner
from athena.model.digest import digest_bytes, short_id
from athena.model.errors import RunFailure, WrongAnswer
from athena.model.result import Level, Verification
from athena.verify.bench import is_vhdl_bench, run_verilog_bench, run_vhdl_bench
from athena.verify.enclosure import enclose
from athena.verify.hash_check import check_hash_core
from athena.verify.subject import Subject


def verify(
    evidence: Evidence,
    rtl: Elaboration,
    level: Level,
    make_subject: Callable[[], Subject],
    stages: StageRunner,
) -> None:
    core, target = evidence.job.core, evidence.job.choice.target
    if core.descriptor.interface:
        with _recorded(evidence, "vectors", level, stages) as found:
            found |= _drive(evidence, rtl, make_subject(), stages)
    if (bench := core.testbench) is None:
        return
    if not is_vhdl_bench(bench):
        with _recorded(evidence, "testbench", level, stages) as found:
            found["warnings"] = run_verilog_bench(core, bench, rtl, make_subject(), target, stages)
    elif level != "netlist":
        with _recorded(evidence, "testbench", "rtl", stages) as found:
            found["warnings"] = run_vhdl_bench(core, bench, stages)


def _drive(
    evidence: Evidence, rtl: Elaboration, subject: Subject, stages: StageRunner
) -> dict[str, Any]:
    job, ports = evidence.job, rtl.ports
    if adapter := job.core.adapter:
        enclosure = enclose(job.core, "adapter", adapter, rtl, subject, job.choice.target, stages)
        subject, ports = enclosure.subject, enclosure.ports
    check = check_hash_core(job.core, subject, ports, rtl.clocks.ports, job.vectors, stages)
    if evidence.check and check.timing != evidence.check.timing:
        raise WrongAnswer("it takes other cycle counts than the RTL does.")
    evidence.check = check
    timing = asdict(check.timing)
    return {
        "vectors_passed": check.vectors_passed,
        "block_bits": check.block_bits,
        "digest_bits": check.digest_bits,
        "warnings": list(check.warnings),
        **{n: timing[n] for n in ("cycles_per_block", "core_cycles_per_block", "overhead_cycles")},
    }


@contextmanager
def _recorded(
    evidence: Evidence, kind: Literal["vectors", "testbench"], level: Level, stages: StageRunner
) -> Iterator[dict[str, Any]]:
    """Records the check that runs inside, with the fields that it adds to the given mapping."""
    job, first_run = evidence.job, len(stages.history)
    core, target = job.core, job.choice.target.name
    found: dict[str, Any] = {}
    error = None
    try:
        yield found
    except RunFailure as failure:
        subject = {"netlist": f"the {target} netlist", "translated": "the translated VHDL"}
        error = type(failure)(f"{subject[level]} fails: {failure}") if level in subject else failure

    runs, bench = stages.history[first_run:], core.testbench
    if kind == "testbench" and bench and core.descriptor.testbench:
        files = {PurePath(file.name).name: digest_bytes(file.content) for file in bench.files}
        rules = core.descriptor.testbench
        settings = [bench.parameters, rules.pass_pattern, rules.fail_pattern, rules.ignore_pattern]
    else:
        files = {PurePath(file.name).name: digest_bytes(file.text.encode()) for file in job.vectors}
        settings = []
    netlist = evidence.synthesis.core_netlist.digest if evidence.synthesis else None
    # A simulator's bytes differ between machines, so its build names it and its run does not.
    builds = [run.key for run in runs if not run.name.endswith("simulate")]
    evidence.verifications.append(
        Verification(
            id=short_id([core.id, kind, level, sorted(files.values()), settings, builds]),
            core_id=core.id,
            design=core.descriptor.name,
            variant=core.variant,
            kind=kind,
            level=level,
            target=target if level == "netlist" else None,
            status=status_after(error),
            message=str(error) if error else None,
            refuted_netlist=netlist if isinstance(error, WrongAnswer) else None,
            files=files,
            tools={name: version for run in runs for name, version in run.tools.items()},
            created_at=now(),
            **found,
        )
    )
    if error:
        raise error
