"""Runs a search to its end, or on from where it stopped, and proves its winner."""

from collections.abc import Iterator
from dataclasses import replace

from athena.campaign.evidence import now
from athena.campaign.lab import ToolLab
from athena.campaign.proof import Proof, prove
from athena.campaign.search_plan import SearchPlan
from athena.campaign.search_report import Optimization, describe_trial, summarize
from athena.flow.runner import Event, Workshop
from athena.search.conductor import Conductor
from athena.search.search import EarlierRun, flattened
from athena.search.trial import Candidate, Trial
from athena.store.database import Store
from athena.store.searches import SearchLog
from athena.toolchain.locks import locked

_MOST_PROOFS = 4  # of different netlists, before falling back on the plain run's


def optimize(plan: SearchPlan, store: Store, workshop: Workshop, workers: int) -> Optimization:
    # A second command for the same search waits, and then finds the work done.
    with locked(workshop.work / "cache" / "locks" / plan.id, workshop.cancel):
        search, log = plan.search, _open_log(plan, store)
        for record in log.records():
            search.record(Trial.from_record(record))
        search.earlier = list(_earlier_runs(plan, log))
        if search.trials:
            resuming = f"resuming after {len(search.trials)} trials"
            workshop.listener(Event(plan.label, resuming, "note"))

        def on_trial(trial: Trial) -> None:
            log.add(trial.as_record(), conductor.wall_seconds)
            line, status = describe_trial(plan, trial, conductor.spent)
            workshop.listener(Event(plan.label, line, "note", status))

        conductor = Conductor(
            search,
            plan.kind,
            plan.aim.budget,
            explains=plan.aim.explains,
            earlier_wall_seconds=log.earlier_wall_seconds,
            on_trial=on_trial,
        )
        lab = ToolLab(search, plan.jobs, store, workshop)
        conductor.conduct(lab, workers)
        wall_seconds = conductor.wall_seconds
        winner, proof, rejections = _proved_winner(plan, lab, store, workshop)
        log.name_winner(winner.result_id if winner else None)
        return summarize(plan, store, winner, proof, rejections, wall_seconds)


def _open_log(plan: SearchPlan, store: Store) -> SearchLog:
    about = {
        "design": plan.baseline.core.descriptor.name,
        "target": plan.search.target.name,
        "strategy": plan.aim.strategy_name,
        "seed": plan.search.seed,
        "goal": vars(plan.aim.goal),
        "space": plan.search.space.model_dump(mode="json"),
        "created_at": now(),
    }
    return SearchLog(store, plan.id, about)


def _earlier_runs(plan: SearchPlan, log: SearchLog) -> Iterator[EarlierRun]:
    variants = {job.core.id: variant for variant, job in plan.jobs.items()}
    descriptor = plan.baseline.core.descriptor
    algorithm = (descriptor.algorithm or descriptor.name).lower()
    for row in log.earlier_results(plan.search.target.name):
        yield EarlierRun(
            core=f"{row['core_id']} {row['speed_grade']}",
            variant=variants.get(row["core_id"]),
            is_same_algorithm=row["algorithm"].lower() == algorithm,
            settings=flattened(row["options"]),
            seed=row["seed"],
            area=row["area"],
            fmax_mhz=row["fmax_mhz"],
        )


def _proved_winner(
    plan: SearchPlan, lab: ToolLab, store: Store, workshop: Workshop
) -> tuple[Trial | None, Proof | None, list[str]]:
    """The best trial whose netlist holds up, and why each better one is passed over."""
    search, rejections = plan.search, list[str]()
    failed = set[Candidate]()
    for trial in search.goal.best_first(search.trials):
        netlist = trial.candidate.synthesis
        if netlist in failed or (netlist.options and len(failed) >= _MOST_PROOFS):
            continue
        proof = prove(lab.job_for(trial.candidate), not netlist.options, store, workshop)
        if proof.is_acceptable:
            return trial, proof, rejections
        failed.add(netlist)
        rejections.append(f"passed over {netlist.describe()}: {proof.problem}")
        search.trials[:] = [
            replace(t, can_rank=False, message=proof.problem)
            if t.candidate.synthesis == netlist
            else t
            for t in search.trials
        ]
    return None, None, rejections
