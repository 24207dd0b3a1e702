"""Why the best trial is best: its options with other seeds, and without each option in turn."""

from dataclasses import dataclass, replace
from itertools import takewhile

from athena.search.search import Search
from athena.search.trial import Candidate, Trial, Value

SEEDS_FOR_SPREAD = 3


@dataclass(frozen=True)
class Credit:
    """What one change earns: the winner's options against the same without it."""

    option: str
    value: Value
    gain: float | None = None  # as a share; of these three, the area's alone is free of seed noise
    area_change: float | None = None
    frequency_change: float | None = None
    empty_reason: str | None = None


def missing_trials(search: Search, best: Trial) -> list[Candidate]:
    """The runs that the explanation still needs, the most telling first."""
    seeds = [replace(best.candidate, seed=seed) for seed in search.seeds[:SEEDS_FOR_SPREAD]]
    wanted = [*seeds[:1], *_without_each(search, best).values(), *seeds[1:]]
    return [candidate for candidate in dict.fromkeys(wanted) if not _is_whole(search, candidate)]


def next_seed(search: Search, best: Trial) -> Candidate | None:
    seeded = (replace(best.candidate, seed=seed) for seed in search.seeds)
    return next((c for c in seeded if not _is_whole(search, c) and c not in search.running), None)


def seed_sample(search: Search, winner: Trial) -> list[Trial]:
    """The winner's options with other seeds. The survivors of pruning alone would flatter them."""
    seeded = (replace(winner.candidate, seed=seed) for seed in search.seeds)
    tried = list(takewhile(bool, map(search.trial_of, seeded)))
    for sample in (tried, tried[:SEEDS_FOR_SPREAD]):
        if all(trial and trial.status != "pruned" for trial in sample):
            return list(filter(None, sample))
    return []


def credits(search: Search, winner: Trial) -> list[Credit]:
    """Both runs of a pair have the search's first seed, so an idle option earns exactly nothing."""
    goal, with_all = search.goal, search.trial_of(replace(winner.candidate, seed=None))
    found = []
    for option, candidate in _without_each(search, winner).items():
        value = winner.candidate.options.get(option, winner.candidate.variant)
        credit, without = Credit(option, value), search.trial_of(candidate)
        if without and without.area and winner.area:
            credit = replace(credit, area_change=winner.area / without.area - 1)
        if not (with_all and without) or "pruned" in (with_all.status, without.status):
            credit = replace(credit, empty_reason="the budget left no pair of runs to compare")
        elif (score := goal.score(with_all)) and (other_score := goal.score(without)):
            credit = replace(credit, gain=score / other_score - 1)
            if with_all.fmax_mhz and without.fmax_mhz:
                credit = replace(credit, frequency_change=with_all.fmax_mhz / without.fmax_mhz - 1)
        else:
            credit = replace(credit, empty_reason=without.message or with_all.message)
        found.append(credit)
    return sorted(found, key=lambda credit: (credit.gain is None, -(credit.gain or 0)))


def _without_each(search: Search, best: Trial) -> dict[str, Candidate]:
    options, variant = best.candidate.options, best.candidate.variant
    others = {
        option: Candidate({k: v for k, v in options.items() if k != option}, None, variant)
        for option in options
    }
    if variant != search.baseline.variant:
        others["variant"] = Candidate(options)
    return {option: search.resolve(candidate) for option, candidate in others.items()}


def _is_whole(search: Search, candidate: Candidate) -> bool:
    trial = search.trial_of(candidate)
    return trial is not None and trial.status != "pruned"
