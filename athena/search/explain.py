"""Why the best trial is best: its options with other seeds, and without each option in turn."""

from dataclasses import dataclass, replace
from itertools import takewhile
from statistics import geometric_mean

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
    """The winner's options with the first seeds. Seeds picked by outcome would flatter them."""
    seeded = (replace(winner.candidate, seed=seed) for seed in search.seeds)
    whole = takewhile(lambda candidate: _is_whole(search, candidate), seeded)
    return [trial for trial in map(search.trial_of, whole) if trial]


def credits(search: Search, winner: Trial) -> list[Credit]:
    goal = search.goal
    sample = [trial for trial in seed_sample(search, winner) if trial.can_rank]
    found = []
    for option, candidate in _without_each(search, winner).items():
        value = (
            winner.candidate.variant if option == "variant" else winner.candidate.options[option]
        )
        credit, other = Credit(option, value), search.trial_of(candidate)
        if other and other.area and winner.area:
            credit = replace(credit, area_change=winner.area / other.area - 1)
        if not (sample and other and _is_whole(search, candidate)):
            credit = replace(credit, empty_reason="the budget left no run without it")
        elif (score := goal.score(other)) is None:
            credit = replace(credit, empty_reason=f"without it: {other.message}")
        else:
            credit = replace(
                credit, gain=geometric_mean(goal.score(t) or 0 for t in sample) / score - 1
            )
            if other.fmax_mhz:
                mhz = geometric_mean(trial.fmax_mhz or 0 for trial in sample)
                credit = replace(credit, frequency_change=mhz / other.fmax_mhz - 1)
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
