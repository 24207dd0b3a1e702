"""Proves that the netlist of a search's winner is still the core."""

from dataclasses import dataclass, replace

from athena.campaign.assemble import assemble_result
from athena.campaign.evidence import Evidence, now, status_after
from athena.campaign.jobs import Job
from athena.campaign.pipeline import gather_evidence
from athena.campaign.provenance import input_files
from athena.flow.runner import StageRunner, Workshop
from athena.model.digest import short_id
from athena.model.errors import RunFailure, WrongAnswer
from athena.model.result import Result, Verification
from athena.store.database import Store
from athena.verify.bench import is_vhdl_bench
from athena.verify.equivalence import check_equivalence


@dataclass(frozen=True)
class Proof:
    result: Result
    method: str | None = None  # None: not proved
    problem: str | None = None


def can_simulate_netlist(job: Job) -> bool:
    bench = job.core.testbench
    return bool(job.vectors) or (bench is not None and not is_vhdl_bench(bench))


def prove(job: Job, result_id: str, is_stock: bool, store: Store, workshop: Workshop) -> Proof:
    """A netlist that is shown wrong loses its rank in the store.

    A difference from the RTL may be the RTL's own don't-care. So it is not held against the
    `stock` netlist, from Yosys's own script, which every run takes on trust.
    """
    job = replace(job, netlist=can_simulate_netlist(job))
    stages = StageRunner(workshop, f"{job.label}, proving the winner")
    evidence = gather_evidence(job, stages)
    checks = list(evidence.verifications)
    problem = str(evidence.error) if evidence.error else None
    if not job.netlist and not problem:
        checks.append(equivalence := _equivalence(evidence, stages, is_stock))
        evidence.warnings += equivalence.warnings
        problem = equivalence.message
    if evidence.error:
        store.save_verifications(checks)
    else:
        # Equivalence is no known answer, so it has no part in `verified`.
        result = replace(assemble_result(evidence, workshop.work), verifications=tuple(checks))
        store.save(result, input_files(job))
    method = " and ".join(check.kind for check in checks if check.level == "netlist")
    return Proof(store.result(result_id), None if problem else method, problem)


def _equivalence(evidence: Evidence, stages: StageRunner, is_stock: bool) -> Verification:
    job, rtl, synthesis = evidence.job, evidence.rtl, evidence.synthesis
    assert rtl and synthesis
    target, first_run = job.choice.target, len(stages.history)
    error, limits = None, []
    try:
        limits = check_equivalence(rtl, synthesis.core_netlist, target, job.options.synth, stages)
    except RunFailure as failure:
        error = failure
    runs, netlist = stages.history[first_run:], synthesis.core_netlist.digest
    return Verification(
        id=short_id([job.core.id, "equivalence", netlist, [run.key for run in runs]]),
        core_id=job.core.id,
        design=job.core.descriptor.name,
        variant=job.core.variant,
        kind="equivalence",
        level="netlist",
        target=target.name,
        status=status_after(error),
        message=f"the {target.name} netlist was not shown equivalent: {error}" if error else None,
        refuted_netlist=netlist if isinstance(error, WrongAnswer) and not is_stock else None,
        warnings=limits,
        tools={name: version for run in runs for name, version in run.tools.items()},
        created_at=now(),
    )
