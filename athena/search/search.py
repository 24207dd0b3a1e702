"""A search as a strategy sees it: the choices, the goal, and the trials so far."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

from pydantic import ValidationError

from athena.model.errors import InputError, suggest
from athena.model.options import Options
from athena.model.target import Target
from athena.search.goal import Goal
from athena.search.space import OPTION_KEYS, Space
from athena.search.trial import Candidate, Trial, Value

CORE_STAGES = ("elaborate", "verify")


@dataclass(frozen=True, kw_only=True)
class EarlierRun:
    """A routed result on the same target, from outside this search."""

    core: str
    variant: str | None  # if it is of one of this search's cores
    is_same_algorithm: bool
    settings: Mapping[str, Value]
    seed: int
    area: float
    fmax_mhz: float


@dataclass(kw_only=True)
class Search:
    goal: Goal
    seed: int
    space: Space
    target: Target
    defaults: Mapping[str, Options]  # each variant's options in a plain run
    fixed: frozenset[str] = frozenset()  # keys that no trial may change
    is_routed: bool = True
    earlier: Sequence[EarlierRun] = ()
    trials: list[Trial] = field(default_factory=list)  # in the order of their ends
    running: list[Candidate] = field(default_factory=list)
    seconds_left: float | None = None  # of a budget in time
    _latest: dict[Candidate, Trial] = field(default_factory=dict)
    _plain: dict[Candidate, Mapping[str, Value]] = field(default_factory=dict)

    @cached_property
    def choices(self) -> dict[str, list[Value]]:
        """The values of each option that can be searched here, its default first."""
        defaults = flattened(next(iter(self.defaults.values())))
        offered = {"pnr.placer": self.target.placers, "pnr.router": self.target.routers}
        found = {}
        for key, listed in self.space.options.items():
            group, name = key.split(".")
            values = [value for value in listed or () if value in offered.get(key, [value])]
            is_open = self.is_routed if group == "pnr" else name in self.target.synthesis_options
            if values and is_open and key not in self.fixed:
                found[key] = sorted(dict.fromkeys(values), key=lambda v: v != defaults[key])
        return found

    @cached_property
    def seeds(self) -> list[int]:
        """The placement seeds, in the order in which to use them."""
        others = [seed for seed in range(1, self.space.seeds + 1) if seed != self.seed]
        random.Random(self.seed).shuffle(others)
        return [self.seed, *others][: self.space.seeds if self.is_routed else 1]

    @property
    def variants(self) -> list[str]:
        """Those that may still win. A core that cannot be read, or fails its checks, is out."""
        return [name for name in self.defaults if self.fault_of(name) is None]

    @property
    def baseline(self) -> Candidate:
        return self.resolve(Candidate())

    @property
    def best(self) -> Trial | None:
        return next(iter(self.goal.best_first(self.trials)), None)

    def trial_of(self, candidate: Candidate) -> Trial | None:
        return self._latest.get(self.resolve(candidate))

    def fault_of(self, variant: str | None) -> Trial | None:
        faults = (
            trial
            for trial in self.trials
            if trial.status == "failed" and trial.failed_stage in CORE_STAGES and not trial.progress
        )
        return next((trial for trial in faults if trial.candidate.variant == variant), None)

    def record(self, trial: Trial) -> None:
        self.trials.append(trial)
        if not trial.was_cut_short:
            self._latest[trial.candidate] = trial

    def disqualify(self, reasons: Mapping[str, str]) -> None:
        """Takes the rank from trials, given why for each one's result id."""
        before, self.trials = self.trials, []
        for trial in before:
            reason = reasons.get(trial.result_id) if trial.can_rank else None
            self.record(replace(trial, can_rank=False, message=reason) if reason else trial)

    def resolve(self, candidate: Candidate) -> Candidate:
        """The same run in its one spelling: with a seed, a variant, and no idle option."""
        variant = candidate.variant or next(iter(self.defaults))
        unseeded = Candidate(dict(candidate.options), None, variant)
        if unseeded not in self._plain:
            defaults = flattened(self.options_of(Candidate(variant=variant)))
            settings = flattened(self.options_of(unseeded))
            # An option that lost its effect needs no mention either.
            asked = {key: settings[key] for key in settings if key in candidate.options}
            self._plain[unseeded] = {k: v for k, v in asked.items() if v != defaults[k]}
        seed = self.seed if candidate.seed is None or not self.is_routed else candidate.seed
        if type(seed) is not int or not 0 <= seed < 2**31:
            raise InputError(f"the strategy asked for the seed {seed!r}. Seeds are whole numbers.")
        return Candidate(self._plain[unseeded], seed, variant)

    def options_of(self, candidate: Candidate) -> Options:
        variant = candidate.variant or next(iter(self.defaults))
        if variant not in self.defaults:
            mend = suggest(str(variant), self.defaults, "variants")
            raise InputError(f"the strategy asked for the variant '{variant}'. {mend}")
        changes = {
            key: value
            for key, value in candidate.options.items()
            if key not in self.fixed and (self.is_routed or not key.startswith("pnr."))
        }
        return self.target.effective(_changed(self.defaults[variant], changes))

    def settings_of(self, candidate: Candidate) -> dict[str, Value]:
        """Every option's value, by its dotted key."""
        return flattened(self.options_of(candidate))

    def combinations(self, prefix: str = "") -> Iterator[dict[str, Value]]:
        """Every choice of values for the keys that begin with `prefix`, the first fastest."""
        keys = [key for key in reversed(self.choices) if key.startswith(prefix)]
        for values in product(*(self.choices[key] for key in keys)):
            yield dict(zip(keys, values, strict=True))


def flattened(options: Options | Mapping[str, Any]) -> dict[str, Value]:
    groups = options.model_dump() if isinstance(options, Options) else options
    return {
        f"{group}.{name}": value
        for group in ("synth", "pnr")
        for name, value in groups.get(group, {}).items()
    }


def _changed(options: Options, changes: Mapping[str, Value]) -> Options:
    groups = options.model_dump()
    for key, value in changes.items():
        if key not in OPTION_KEYS:
            mend = suggest(key, OPTION_KEYS, "options")
            raise InputError(f"the strategy asked for the unknown option '{key}'. {mend}")
        group, name = key.split(".")
        groups[group][name] = value
    try:
        return Options.model_validate(groups)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"][:2]))
        raise InputError(
            f"the strategy asked for {key}={problem['input']!r}: {problem['msg']}."
        ) from None
