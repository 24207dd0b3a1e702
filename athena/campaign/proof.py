"""Proves that the netlist of a search's winner is still the core."""

from dataclasses import dataclass, replace

from athena.campaign.assemble import assemble_result
from athena.campaign.evidence import Evidence, now
from athena.campaign.jobs import Job
from athena.campaign.pipeline import gather_evidence
from athena.campaign.provenance import input_files
from athena.flow.runner import StageRunner, Workshop
from athena.model.digest import short_id
from athena.model.errors import RunFailure
from athena.model.result import Result, Verification
from athena.store.database import Store
from athena.verify.bench import is_vhdl_bench
from athena.verify.equivalence import check_equivalence


@dataclass(frozen=True)
class Proof:
    result: Result
    method: str | None = None  # None: not proved
    problem: str | None = None
    is_acceptable: bool = True


def can_simulate_netlist(job: Job) -> bool:
    bench = job.core.testbench
    return bool(job.vectors) or (bench is not None and not is_vhdl_bench(bench))


def prove(job: Job, is_plain_netlist: bool, store: Store, workshop: Workshop) -> Proof:
    """A plain run's netlist is taken on trust there, so here it need only not be shown wrong."""
    job = replace(job, netlist=can_simulate_netlist(job))
    stages = StageRunner(workshop, f"{job.label}, proving the winner")
    evidence = gather_evidence(job, stages)
    problem = str(evidence.error) if evidence.error else None
    if not job.netlist and not problem:
        problem = _check_equivalence(evidence, stages, is_plain_netlist)
    # Equivalence is no known answer: it neither gives `verified`, nor by failing takes it away.
    checks = evidence.verifications
    evidence.warnings += [text for c in checks if c.kind == "equivalence" for text in c.warnings]
    evidence.verifications = [check for check in checks if check.kind != "equivalence"]
    result = assemble_result(evidence, workshop.work)
    store.save(replace(result, verifications=tuple(checks)), input_files(job))
    result = store.result(result.id) if result.status == "ok" else result
    if problem is None and result.unranked_reason is None:
        kinds = [check.kind for check in checks if check.level == "netlist"]
        return Proof(result, " and ".join(kinds))
    is_refuted = any(check.refuted_netlist for check in checks)
    is_acceptable = (
        is_plain_netlist and not is_refuted and result.status == "ok" and not result.unranked_reason
    )
    return Proof(result, None, problem or result.unranked_reason, is_acceptable)


def _check_equivalence(evidence: Evidence, stages: StageRunner, is_plain: bool) -> str | None:
    job, rtl, synthesis = evidence.job, evidence.rtl, evidence.synthesis
    assert rtl and synthesis
    target, first_run = job.choice.target, len(stages.history)
    problem, limits = None, []
    try:
        limits = check_equivalence(rtl, synthesis.core_netlist, target, job.options.synth, stages)
    except RunFailure as failure:
        problem = f"the {target.name} netlist was not shown equivalent to the RTL: {failure}"
    runs, netlist = stages.history[first_run:], synthesis.core_netlist.digest
    evidence.verifications.append(
        Verification(
            id=short_id([job.core.id, "equivalence", netlist, [run.key for run in runs]]),
            core_id=job.core.id,
            design=job.core.descriptor.name,
            variant=job.core.variant,
            kind="equivalence",
            level="netlist",
            target=target.name,
            status="failed" if problem else "ok",
            message=problem,
            refuted_netlist=netlist if problem and not is_plain else None,
            warnings=limits,
            tools={name: version for run in runs for name, version in run.tools.items()},
            created_at=now(),
        )
    )
    return problem
