"""Takes one job through its stages, and keeps what was learnt even if one fails."""

from collections.abc import Callable

from athena.campaign.evidence import Evidence
from athena.campaign.jobs import Job
from athena.campaign.verifying import verify
from athena.flow.elaborate import elaborate
from athena.flow.fpga.devices import candidates
from athena.flow.fpga.layout import LayoutRequest, got_placed, missing_router, place_and_route
from athena.flow.fpga.modules import area_by_module
from athena.flow.fpga.synthesis import synthesize
from athena.flow.runner import StageRunner
from athena.model.errors import InputError, RunFailure
from athena.model.result import Level
from athena.verify.subject import netlist_subject, rtl_subject


def gather_evidence(
    job: Job, stages: StageRunner, before_layout: Callable[[Evidence], None] = lambda found: None
) -> Evidence:
    """`before_layout` may end the job by raising a RunFailure."""
    evidence = Evidence(job, stages.history)
    try:
        _run_stages(job, stages, evidence, before_layout)
    except (RunFailure, InputError) as error:
        evidence.error = error
        if (
            evidence.attempting == "place"
            and job.goes_to("route")
            and got_placed(evidence.runs[-1])
        ):
            evidence.completed, evidence.attempting = "place", "route"
    return evidence


def _run_stages(
    job: Job, stages: StageRunner, evidence: Evidence, before_layout: Callable[[Evidence], None]
) -> None:
    core, target = job.core, job.choice.target
    evidence.rtl = rtl = elaborate(core, target, stages)
    if core.descriptor.interface or core.testbench:
        evidence.attempting = "verify"
        level: Level = "translated" if rtl.is_translated else "rtl"
        verify(evidence, rtl, level, lambda: rtl_subject(rtl, target, stages), stages)
        evidence.completed = "verify"
    if not job.goes_to("synth") and not job.netlist:
        return

    evidence.attempting = "synth"
    evidence.synthesis = synthesis = synthesize(rtl, target, job.options.synth, stages)
    evidence.completed = "synth"
    if job.netlist:
        evidence.attempting = "verify"
        netlist = synthesis.core_netlist
        verify(
            evidence, rtl, "netlist", lambda: netlist_subject(netlist, rtl, target, stages), stages
        )
    if job.goes_to("synth") and job.modules:
        try:
            evidence.modules = area_by_module(
                core, rtl, target, job.options.synth, synthesis, stages
            )
        except RunFailure as error:
            evidence.warnings.append(f"no area by module: {error}")
    if not job.goes_to("place"):
        return

    evidence.attempting = "place"
    before_layout(evidence)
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
