"""Runs a search to its end, or on from where it stopped, and proves its winner."""

from collections.abc import Iterator

from athena.campaign.evidence import now
from athena.campaign.lab import ToolLab
from athena.campaign.proof import Proof, prove
from athena.campaign.search_plan import SearchPlan
from athena.campaign.search_report import Optimization, describe_trial, summarize
from athena.flow.runner import Event, Workshop
from athena.search.conductor import Conductor
from athena.search.search import CORE_STAGES, EarlierRun, Search, flattened
from athena.search.trial import Trial
from athena.store.database import Store
from athena.store.searches import SearchLog
from athena.toolchain.locks import locked

_MOST_PROOFS = 4  # of different netlists, before falling back on the plain run's


def optimize(plan: SearchPlan, store: Store, workshop: Workshop, workers: int) -> Optimization:
    # A second command for the same search waits, and then finds the work done.
    with locked(workshop.work / "cache" / "locks" / plan.id, workshop.cancel):
        search, log = plan.search, _open_log(plan, store)
        for trial in map(Trial.from_record, log.records()):
            # A limit or a crash must not cost a search its baseline, or a variant, for good.
            is_vital = trial.candidate == search.baseline or trial.failed_stage in CORE_STAGES
            if trial.status == "ok" or not is_vital:
                search.record(trial)
        rejections = _disqualify_unranked(search, store)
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
        rejections += _disqualify_unranked(search, store)
        winner, proof = _proved_winner(search, lab, store, workshop, rejections)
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
    search: Search, lab: ToolLab, store: Store, workshop: Workshop, rejections: list[str]
) -> tuple[Trial | None, Proof | None]:
    """The best trial whose netlist holds up. Adds why each better one is passed over."""
    stock = {t.progress.netlist for t in search.trials if t.progress and _is_stock(search, t)}
    failures = 0
    while trial := search.best:
        assert trial.progress
        netlist = trial.progress.netlist
        if failures < _MOST_PROOFS or netlist in stock or not trial.candidate.synthesis.options:
            job = lab.job_for(trial.candidate)
            proof = prove(job, trial.result_id, netlist in stock, store, workshop)
            if not proof.result.unranked_reason and (proof.method or netlist in stock):
                return trial, proof
            failures, problem = failures + 1, str(proof.problem or proof.result.unranked_reason)
            rejections.append(f"passed over {trial.candidate.synthesis.describe()}: {problem}")
        else:
            problem = f"its netlist was not checked, after {failures} others had failed"
        twins = (t for t in search.trials if t.progress and t.progress.netlist == netlist)
        search.disqualify({twin.result_id: problem for twin in twins})
    return None, None


def _is_stock(search: Search, trial: Trial) -> bool:
    options = search.options_of(trial.candidate).synth
    return (options.adders, options.mapping, options.retime) == ("carry-save", "default", False)


def _disqualify_unranked(search: Search, store: Store) -> list[str]:
    """What the rankings would leave out, or set apart from the plain run, cannot win. Says why."""
    rows = store.flat_by_id([trial.result_id for trial in search.trials if trial.area])
    reasons = {id: row["unranked_reason"] for id, row in rows.items() if row["unranked_reason"]}
    plain = search.trial_of(search.baseline)
    if plain and plain.area:
        blocks = {id: (bool(row["brams"]), bool(row["dsps"])) for id, row in rows.items()}
        apart = "it ranks apart from the plain run, by its use of block RAM or DSPs"
        reasons |= {id: apart for id in rows if blocks[id] != blocks[plain.result_id]}
    notes = [
        f"passed over {t.candidate.variant}, {t.candidate.synthesis.describe()}: {reason}"
        for t in search.trials
        if t.can_rank and (reason := reasons.get(t.result_id))
    ]
    search.disqualify(reasons)
    return list(dict.fromkeys(notes))
