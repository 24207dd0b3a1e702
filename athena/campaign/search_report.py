"""What a search found, for people and for programs."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from io import StringIO
from statistics import geometric_mean, median
from typing import Any

from ruamel.yaml import YAML

from athena.campaign.proof import Proof
from athena.campaign.search_plan import SearchPlan
from athena.model.result import FLAT_FIELDS, Result
from athena.search import explain
from athena.search.trial import Trial
from athena.store.database import Store

TRIAL_FIELDS = (*FLAT_FIELDS, "search_id", "trial", "changes", "winner", "pareto")


@dataclass(frozen=True, kw_only=True)
class Optimization:
    """One search. docs/optimize.md describes each field."""

    id: str
    design: str
    target: str
    goal: str
    unit: str
    strategy: str
    winner: Result | None
    baseline: Result
    figure: float | None = None
    baseline_figure: float | None = None
    gain: float | None = None
    proof: str | None = None
    credits: list[dict[str, Any]] = field(default_factory=list)
    seed_spread: dict[str, Any] | None = None
    snippet: str | None = None
    pareto: list[str]
    trials: list[dict[str, Any]]
    counts: dict[str, int]
    wall_seconds: float
    cpu_seconds: float
    message: str | None = None
    warnings: list[str]

    def report(self) -> dict[str, Any]:
        """All but the trials, with each result given by its id."""
        ids = {"winner": self.winner.id if self.winner else None, "baseline": self.baseline.id}
        return {name: value for name, value in vars(self).items() if name != "trials"} | ids


def summarize(
    plan: SearchPlan,
    store: Store,
    winner: Trial | None,
    proof: Proof | None,
    rejections: list[str],
    wall_seconds: float,
) -> Optimization:
    search, goal = plan.search, plan.search.goal
    baseline = next(t for t in reversed(search.trials) if t.candidate == search.baseline)
    front = goal.pareto_front(search.trials)
    warnings = [*plan.warnings, *rejections, *(proof.result.warnings if proof else ())]
    if proof and proof.problem:
        warnings.append(
            f"the winner has the netlist of Yosys's own script, unproved: {proof.problem}"
        )
    for variant in search.defaults:
        if winner and (fault := search.fault_of(variant)):
            warnings.append(f"variant '{variant}' is left out: {fault.message}")
    of_winner: dict[str, Any] = {"message": _why_no_winner(plan, baseline, rejections)}
    if winner and proof:
        score, plain_score = goal.score(winner), goal.score(baseline)
        of_winner = {
            "figure": goal.figure(winner),
            "gain": score / plain_score - 1 if score and plain_score else None,
            "proof": proof.method,
            "credits": [asdict(credit) for credit in explain.credits(search, winner)],
            "seed_spread": _seed_spread(plan, winner),
            "snippet": _snippet(plan, winner),
        }
    return Optimization(
        id=plan.id,
        design=plan.baseline.core.descriptor.name,
        target=plan.baseline.choice.label,
        goal=goal.name,
        unit=_unit(plan),
        strategy=plan.aim.strategy_name,
        winner=proof.result if proof else None,
        baseline=store.result(baseline.result_id),
        baseline_figure=goal.figure(baseline),
        pareto=[trial.result_id for trial in front],
        trials=_rows(plan, store, winner, front),
        counts=dict(Counter(map(_outcome, search.trials))),
        wall_seconds=round(wall_seconds, 1),
        cpu_seconds=round(sum(trial.cpu_seconds for trial in search.trials), 1),
        warnings=warnings,
        **of_winner,
    )


def describe_trial(plan: SearchPlan, trial: Trial, spent: float) -> tuple[str, str]:
    """A line on the trial that just ended, and one on where the search stands."""
    search, candidate = plan.search, trial.candidate
    variant = f"{candidate.variant}, " if len(search.defaults) > 1 else ""
    figures = [f"{trial.area:,.10g} {search.target.area_unit}"] if trial.area else []
    figures += [f"{trial.fmax_mhz:.2f} MHz"] if trial.fmax_mhz else []
    if not trial.can_rank:
        figures.append(f"{_outcome(trial)}: {str(trial.message).splitlines()[0][:200].rstrip('.')}")
    line = f"trial {len(search.trials)} ({variant}{candidate.describe()}, seed {candidate.seed}): "
    best, plain = search.best, search.trial_of(search.baseline)
    status = "no best yet"
    if best and (score := search.goal.score(best)):
        status = f"best {search.goal.figure(best):,.5g} {_unit(plan)}"
        if plain and (plain_score := search.goal.score(plain)):
            status += f" ({score / plain_score - 1:+.1%})"
    return line + ", ".join(figures), f"{status}, {plan.aim.budget.describe(spent)}"


def _unit(plan: SearchPlan) -> str:
    area = plan.search.target.area_unit
    units = {"tpa": f"Mbit/s/{area}", "throughput": "Mbit/s", "latency-area": f"ns×{area}"}
    return units.get(plan.search.goal.name, area)


def _outcome(trial: Trial) -> str:
    if trial.was_cut_short:
        return "cut short"
    if trial.status == "pruned":
        stage = trial.progress.stage if trial.progress else "synth"
        when = {"synth": "after synthesis", "place": "after placement", "route": "while routing"}
        return f"pruned {when[stage]}"
    if trial.status == "ok":
        return "unranked" if not trial.can_rank else "routed" if trial.fmax_mhz else "synthesized"
    return "timed out" if trial.status == "timeout" else "failed"


def _rows(
    plan: SearchPlan, store: Store, winner: Trial | None, front: list[Trial]
) -> list[dict[str, Any]]:
    """The winner, then the other trials that meet the constraints, best first, then the rest."""
    search = plan.search
    places = {id(t): place for place, t in enumerate(search.goal.best_first(search.trials))}
    numbered = sorted(
        enumerate(search.trials, 1),
        key=lambda pair: (pair[1] != winner, places.get(id(pair[1]), len(places))),
    )
    results = store.flat_by_id([trial.result_id for trial in search.trials])
    rows: dict[str, dict[str, Any]] = {}
    for number, trial in numbered:
        # A trial that was pruned, and then run whole, is one result.
        rows.setdefault(
            trial.result_id,
            results[trial.result_id]
            | {
                "search_id": plan.id,
                "trial": number,
                "changes": dict(trial.candidate.options),
                "winner": trial == winner,
                "pareto": trial in front,
            },
        )
    return list(rows.values())


def _why_no_winner(plan: SearchPlan, baseline: Trial, rejections: list[str]) -> str:
    search = plan.search
    ranked = [trial for trial in search.trials if trial.can_rank]
    if rejections and not ranked:
        return f"no netlist could be proved; {rejections[0]}"
    areas = [trial.area for trial in search.trials if trial.area]
    if not ranked and not (areas and min(areas) > (search.goal.max_area or min(areas))):
        return f"no trial gave a result that can rank. With the default options: {baseline.message}"
    reached = [f"the least area was {min(areas):,.10g} {search.target.area_unit}"]
    if fastest := max(
        ranked, key=lambda t: (t.throughput_mbps or 0, t.fmax_mhz or 0), default=None
    ):
        reached += (
            [f"the fastest made {fastest.throughput_mbps:,.1f} Mbit/s"]
            if fastest.throughput_mbps
            else []
        )
        reached += [f"at {fastest.fmax_mhz:.2f} MHz"] if fastest.fmax_mhz else []
    return f"no trial met the constraints: {', '.join(reached)}. Loosen them, or raise --budget."


def _seed_spread(plan: SearchPlan, winner: Trial) -> dict[str, Any] | None:
    goal, sample = plan.search.goal, explain.seed_sample(plan.search, winner)
    routed = [trial for trial in sample if trial.can_rank]
    if len(routed) < 2:
        return None
    figures = [goal.figure(trial) or 0 for trial in routed]
    mean_score = geometric_mean(goal.score(trial) or 0 for trial in routed)
    return {
        "seeds": [trial.candidate.seed for trial in routed],
        "failed_seeds": [trial.candidate.seed for trial in sample if not trial.can_rank],
        "min": min(figures),
        "median": median(figures),
        "max": max(figures),
        "min_mhz": min(trial.fmax_mhz or 0 for trial in routed),
        "max_mhz": max(trial.fmax_mhz or 0 for trial in routed),
        "gain_of_winning_seed": (goal.score(winner) or 0) / mean_score - 1,
    }


def _snippet(plan: SearchPlan, winner: Trial) -> str:
    """The descriptor's options for this target as the winner has them, those from --set too."""
    job, target = plan.jobs[str(winner.candidate.variant)], plan.search.target.name
    own = job.core.descriptor.target_options.get(target)
    options = own.overridden_by(job.core.forced_options) if own else job.core.forced_options
    stated = options.model_dump(exclude_unset=True)
    for key, value in winner.candidate.options.items():
        group, name = key.split(".")
        stated.setdefault(group, {})[name] = value
    keys: dict[str, Any] = {"target_options": {target: stated}}
    if job.core.variant != "default":
        keys = {"variants": {job.core.variant: keys}}
    YAML(typ="rt").dump(keys, text := StringIO())
    return text.getvalue()
