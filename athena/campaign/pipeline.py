"""Takes one job through its stages, and keeps what was learnt even if one fails."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Literal

from athena.campaign.jobs import Job
from athena.flow.elaborate import Elaboration, elaborate
from athena.flow.fpga.devices import candidates
from athena.flow.fpga.layout import (
    Layout,
    LayoutRequest,
    got_placed,
    missing_router,
    place_and_route,
)
from athena.flow.fpga.synthesis import Synthesis, synthesize
from athena.flow.runner import StageRunner, Workshop
from athena.flow.stage import StageRun
from athena.model.digest import digest_bytes, short_id
from athena.model.errors import AthenaError, InputError, RunFailure, StageTimeout
from athena.model.result import Status, Verification
from athena.model.target import Device
from athena.verify.hash_bus import find_hash_bus
from athena.verify.hash_check import HashCheck, check_hash_core
from athena.verify.verilator import Subject, netlist_subject, rtl_subject


@dataclass
class Evidence:
    """What the tools found, as far as they got."""

    job: Job
    runs: list[StageRun]
    rtl: Elaboration | None = None
    check: HashCheck | None = None
    verifications: list[Verification] = field(default_factory=list)
    synthesis: Synthesis | None = None
    device: Device | None = None
    layout: Layout | None = None
    missing_router: str | None = None
    completed: str | None = None
    attempting: str = "elaborate"
    error: AthenaError | None = None


def gather_evidence(job: Job, workshop: Workshop) -> Evidence:
    stages = StageRunner(workshop, job.label)
    evidence = Evidence(job, stages.history)
    try:
        _run_stages(job, stages, evidence)
    except (RunFailure, InputError) as error:
        evidence.error = error
        if (
            evidence.attempting == "place"
            and job.goes_to("route")
            and got_placed(evidence.runs[-1])
        ):
            evidence.completed, evidence.attempting = "place", "route"
    return evidence


def status_after(error: AthenaError | None) -> Status:
    return "ok" if error is None else "timeout" if isinstance(error, StageTimeout) else "failed"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _run_stages(job: Job, stages: StageRunner, evidence: Evidence) -> None:
    core, target = job.core, job.choice.target
    evidence.rtl = rtl = elaborate(core, target, stages)
    if core.descriptor.interface:
        evidence.attempting = "verify"
        _verify(evidence, rtl, "rtl", lambda: rtl_subject(core, rtl, target, stages), stages)
        evidence.completed = "verify"
    if not job.goes_to("synth") and not job.netlist:
        return

    evidence.attempting = "synth"
    evidence.synthesis = synthesis = synthesize(rtl, target, job.options.synth, stages)
    evidence.completed = "synth"
    if job.netlist:
        evidence.attempting = "verify"
        netlist = synthesis.core_netlist
        _verify(evidence, rtl, "netlist", lambda: netlist_subject(netlist, target, stages), stages)
    if not job.goes_to("place"):
        return

    evidence.attempting = "place"
    devices = candidates(job.choice, synthesis, job.options.max_utilization)
    evidence.missing_router = missing_router(target, synthesis, stages)
    if evidence.missing_router:
        evidence.device = devices[0].device
        return
    evidence.layout = place_and_route(
        LayoutRequest(target, synthesis, job.options.pnr, job.seed, job.goes_to("route")),
        devices,
        stages,
        on_device=lambda device: setattr(evidence, "device", device),
    )
    evidence.completed = job.stage


def _verify(
    evidence: Evidence,
    rtl: Elaboration,
    level: Literal["rtl", "netlist"],
    make_subject: Callable[[], Subject],
    stages: StageRunner,
) -> None:
    job, first_run = evidence.job, len(stages.history)
    bus = find_hash_bus(job.core, rtl)
    try:
        check = check_hash_core(job.core, bus, make_subject(), job.vectors, stages)
        if evidence.check and check.timing != evidence.check.timing:
            raise RunFailure("it takes other cycle counts than the RTL does.")
    except RunFailure as error:
        if level == "netlist":
            error = type(error)(f"the {job.choice.target.name} netlist fails: {error}")
        evidence.verifications.append(_record(job, level, stages.history[first_run:], None, error))
        raise error from None
    evidence.check = check
    evidence.verifications.append(_record(job, level, stages.history[first_run:], check, None))


def _record(
    job: Job,
    level: Literal["rtl", "netlist"],
    runs: list[StageRun],
    check: HashCheck | None,
    error: RunFailure | None,
) -> Verification:
    files = {PurePath(file.name).name: digest_bytes(file.text.encode()) for file in job.vectors}
    timing = asdict(check.timing) if check else {}
    # A simulator's bytes differ between machines, so its build names it and its run does not.
    builds = [run.key for run in runs if not run.name.endswith("simulate")]
    return Verification(
        id=short_id([job.core.id, level, sorted(files.values()), builds]),
        core_id=job.core.id,
        design=job.core.descriptor.name,
        variant=job.core.variant,
        level=level,
        target=job.choice.target.name if level == "netlist" else None,
        status=status_after(error),
        message=str(error) if error else None,
        vectors_passed=check.vectors_passed if check else 0,
        vector_files=files,
        block_bits=check.block_bits if check else None,
        digest_bits=check.digest_bits if check else None,
        cycles_per_block=timing.get("cycles_per_block"),
        core_cycles_per_block=timing.get("core_cycles_per_block"),
        overhead_cycles=timing.get("overhead_cycles"),
        warnings=list(check.warnings) if check else [],
        tools={name: version for run in runs for name, version in run.tools.items()},
        created_at=now(),
    )
