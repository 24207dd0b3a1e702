"""What each option does to area and frequency, as Bayesian linear models of their logarithms."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import log1p

import numpy as np
from numpy.typing import NDArray

from athena.search.search import EarlierRun, Search
from athena.search.space import Effect
from athena.search.trial import Value

Array = NDArray[np.float64]
UNKNOWN_SPREAD = 10.0
# How far a value that the space says nothing of may move a figure, and what no option explains.
_VALUE_SPREAD_PERCENT = 1.2
NETLIST_SPREAD = 0.025
# How many cores the space's own figures, and the earlier runs of one core, count as.
_SPACE_WEIGHT, _SAME_CORE_WEIGHT, _SAME_ALGORITHM_WEIGHT = 3, 20, 4


@dataclass(frozen=True)
class Belief:
    mean: Array
    covariance: Array

    @staticmethod
    def independent(means: Sequence[float], spreads: Sequence[float]) -> "Belief":
        return Belief(
            np.array(means, dtype=float), np.diag(np.square(np.array(spreads, dtype=float)))
        )

    def extended(self, spreads: Sequence[float]) -> "Belief":
        """With further independent weights, each about zero."""
        more = Belief.independent([0] * len(spreads), spreads)
        size = len(self.mean)
        covariance = np.zeros((size + len(spreads),) * 2)
        covariance[:size, :size], covariance[size:, size:] = self.covariance, more.covariance
        return Belief(np.concatenate([self.mean, more.mean]), covariance)

    def given(self, observations: Sequence[tuple[Array, float, float]]) -> "Belief":
        """Each observation is a row of features, the value seen, and the spread of its noise."""
        mean, covariance = self.mean.copy(), self.covariance.copy()
        for features, value, noise in observations:
            shared = covariance @ features
            variance = features @ shared + noise**2
            mean += shared * (value - features @ mean) / variance
            covariance -= np.outer(shared, shared) / variance
        return Belief(mean, covariance)


class Effects:
    """The features of a choice of options, and what to expect of each before the first trial."""

    def __init__(self, search: Search) -> None:
        unnamed = (
            Effect(
                when={key: [value]},
                area_spread=_VALUE_SPREAD_PERCENT * key.startswith("synth."),
                mhz_spread=_VALUE_SPREAD_PERCENT * (1 if key.startswith("synth.") else 0.7),
            )
            for key, values in search.choices.items()
            for value in values
        )
        self._effects = [*filter(None, search.space.effects.values()), *unnamed]
        area = self._prior([(e.area, e.area_spread) for e in self._effects])
        mhz = self._prior([(e.mhz, e.mhz_spread) for e in self._effects])
        self.area = self._with_experience(area, search.earlier, "area")
        self.mhz = self._with_experience(mhz, search.earlier, "fmax_mhz")
        self.log_times = np.log([effect.time for effect in self._effects])

    def features(self, settings: Mapping[str, Value], prefix: str = "") -> Array:
        """An effect counts for the stage of its first key, and needs all its keys to be of it."""
        return np.array(
            [
                all(
                    k.startswith(prefix) and settings.get(k) in values
                    for k, values in e.when.items()
                )
                for e in self._effects
            ],
            dtype=float,
        )

    @staticmethod
    def _prior(percents: list[tuple[float, float]]) -> Belief:
        return Belief.independent(
            [log1p(mean / 100) for mean, _ in percents], [spread / 100 for _, spread in percents]
        )

    def _with_experience(self, prior: Belief, earlier: Sequence[EarlierRun], figure: str) -> Belief:
        """Moves each mean towards what other cores' runs show, as far as they show anything."""
        by_core = defaultdict(list)
        for run in earlier:
            by_core[run.core].append(run)
        shift, weights = np.zeros_like(prior.mean), np.full_like(prior.mean, _SPACE_WEIGHT)
        # Real runs may contradict any one effect, however narrow the space thought it.
        open_minded = replace(prior, covariance=prior.covariance + np.eye(len(shift)) * 0.07**2)
        for runs in by_core.values():
            rows = np.array([self.features(run.settings) for run in runs])
            observations = [
                (np.append(row, 1), float(np.log(getattr(run, figure))), NETLIST_SPREAD)
                for row, run in zip(rows, runs, strict=True)
            ]
            seen = open_minded.extended([UNKNOWN_SPREAD]).given(observations).mean[:-1]
            is_alike = _SAME_ALGORITHM_WEIGHT if runs[0].is_same_algorithm else 1
            weight = (_SAME_CORE_WEIGHT if runs[0].variant else is_alike) * (
                np.ptp(rows, axis=0) > 0
            )
            shift, weights = shift + weight * (seen - prior.mean), weights + weight
        return replace(prior, mean=prior.mean + shift / weights)
