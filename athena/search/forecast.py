"""Forecasts every netlist with every layout choice: what it may gain, and what it will cost."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import erfc, hypot, log, pi, prod, sqrt
from statistics import fmean

import numpy as np

from athena.search.effects import NETLIST_SPREAD, UNKNOWN_SPREAD, Array, Effects
from athena.search.search import Search
from athena.search.trial import Candidate, Progress, Trial, Value

# Spreads of logarithms, which are close to shares.
_DEPTH_SPREAD = 0.05  # of the frequency that a netlist's depth suggests
_VARIANT_DEPTH_SPREAD = 0.1
_EXACT = 0.001
_SEED_SPREAD, _ROUTING_SPREAD = 0.025, 0.02  # before any is seen
_PRIOR_SAMPLES = 3
_SPEED_AS_TIE_BREAK = 0.02
_SHARE_OF_NEW_NETLISTS_PLACED = 0.5
_TRIAL_OVERHEAD_SECONDS = 0.2
_MOST_COMBINATIONS = {"synth.": 1500, "pnr.": 200}
ROUTER_OPTIONS = ("pnr.router", "pnr.timing_ripup", "pnr.alt_weights")
_erfc = np.vectorize(erfc, otypes=[float])


def layout_of(candidate: Candidate) -> Candidate:
    """The part of a candidate that steers placement and routing."""
    options = candidate.options.items()
    return Candidate({k: v for k, v in options if k.startswith("pnr.") and "frequency" not in k})


class Choices:
    """A variant's netlists are the rows of each forecast, and its layout choices the columns."""

    def __init__(self, search: Search, effects: Effects, variant: str) -> None:
        self._search, self._effects, self.variant = search, effects, variant
        self.netlists: dict[Candidate, Array] = {}
        self.layouts: dict[Candidate, Array] = {}
        for prefix in _MOST_COMBINATIONS:
            for options in self._some_combinations(prefix):
                self.include(search.resolve(Candidate(options, None, variant)))

    def include(self, candidate: Candidate) -> None:
        parts = (
            (self.netlists, candidate.synthesis, "synth."),
            (self.layouts, layout_of(candidate), "pnr."),
        )
        for known, part, prefix in parts:
            if part not in known:
                known[part] = self._effects.features(self._search.settings_of(candidate), prefix)

    def _some_combinations(self, prefix: str) -> Iterable[Mapping[str, Value]]:
        choices = {k: values for k, values in self._search.choices.items() if k.startswith(prefix)}
        if prod(map(len, choices.values())) <= _MOST_COMBINATIONS[prefix]:
            return self._search.combinations(prefix)
        draw = random.Random(self._search.seed).choice
        return (
            {key: draw(values) for key, values in choices.items()}
            for _ in range(_MOST_COMBINATIONS[prefix])
        )


@dataclass(frozen=True)
class Outlook:
    """One variant's forecast."""

    netlists: list[Candidate]
    layouts: list[Candidate]
    rates: Array  # expected gain of the best score for each CPU second, by netlist and layout
    layout_seconds: Array  # by layout


class Forecast:
    def __init__(
        self,
        search: Search,
        effects: Effects,
        choices: Mapping[str, Choices],
        synthesized: Mapping[Candidate, Progress],
    ) -> None:
        self._search, self._effects, self._choices = search, effects, choices
        self._synthesized = synthesized
        self._outlooks: dict[str, Outlook] = {}  # a review asks for one twice
        self._trials = [trial for trial in search.trials if not trial.was_cut_short]
        self._routed = [trial for trial in self._trials if trial.can_rank and trial.fmax_mhz]
        self.best = None if search.best is None else self._log_score(search.best)
        # After the effects: each variant's level and depth offset, one depth offset, each netlist.
        self._variants = list(choices)
        self._netlists = {netlist: index for index, netlist in enumerate(synthesized)}
        count = len(self._variants)
        spreads = [UNKNOWN_SPREAD] * count + [_VARIANT_DEPTH_SPREAD] * count + [UNKNOWN_SPREAD]
        spreads += [NETLIST_SPREAD] * len(synthesized)
        self._extra = len(spreads)
        self.seed_spread = self._spread_between_seeds()
        self._area = effects.area.extended(spreads).given(
            [
                (self._row(netlist), log(max(p.area, 1)), _EXACT)
                for netlist, p in synthesized.items()
            ]
        )
        self._mhz = effects.mhz.extended(spreads).given(list(self._seen_frequencies()))

    def routing(self, candidate: Candidate) -> tuple[float, float] | None:
        """The mean and spread of log(routed ÷ placed MHz), once a like route has been seen."""

        def way(of: Candidate) -> list[Value]:
            return [of.options.get(key) for key in ROUTER_OPTIONS]

        ratios = [
            log(trial.fmax_mhz / trial.progress.placed_mhz)
            for trial in self._routed
            if trial.fmax_mhz and trial.progress and trial.progress.placed_mhz
            if way(trial.candidate) == way(candidate)
        ]
        if not ratios:
            return None
        return fmean(ratios), _pooled_spread([ratios], _ROUTING_SPREAD) * sqrt(1 + 1 / len(ratios))

    def gain_if_routed(self, candidate: Candidate, progress: Progress) -> float | None:
        """On some families the placer's estimate says little, so it counts by its own record."""
        if not (progress.placed_mhz and (ratio := self.routing(candidate))):
            return None
        row = self._row(candidate)
        expected, variance = row @ self._mhz.mean, row @ self._mhz.covariance @ row
        variance += self.seed_spread**2
        trust = variance / (variance + ratio[1] ** 2)
        mhz = expected + trust * (log(progress.placed_mhz) + ratio[0] - expected)
        figures = [mhz], [variance * (1 - trust)], [log(max(progress.area, 1))], [0.0]
        return float(self._gain(progress, *map(np.array, figures))[0])

    def outlook(self, variant: str) -> Outlook:
        if variant not in self._outlooks:
            self._outlooks[variant] = self._work_out(variant)
        return self._outlooks[variant]

    def _work_out(self, variant: str) -> Outlook:
        choices = self._choices[variant]
        netlists, layouts = list(choices.netlists), list(choices.layouts)
        rows = np.array([self._row(netlist) for netlist in netlists])
        columns = np.pad(np.array(list(choices.layouts.values())), ((0, 0), (0, self._extra)))
        is_new = np.array([netlist not in self._synthesized for netlist in netlists])[:, None]

        def variance(features: Array, covariance: Array) -> Array:
            return np.asarray(((features @ covariance) * features).sum(axis=1))

        covariance, unseen = self._mhz.covariance, is_new * NETLIST_SPREAD**2
        mhz = (rows @ self._mhz.mean)[:, None] + columns @ self._mhz.mean
        mhz_variance = variance(rows, covariance)[:, None] + variance(columns, covariance)
        mhz_variance += 2 * rows @ covariance @ columns.T + unseen + self.seed_spread**2
        area = (rows @ self._area.mean)[:, None]
        area_variance = is_new * variance(rows, self._area.covariance)[:, None] + unseen
        known = (p for netlist, p in self._synthesized.items() if netlist.variant == variant)
        gain = self._gain(next(known, None), mhz, mhz_variance, area, area_variance)

        synthesis_seconds, layout_seconds = self._seconds(choices)
        seconds = np.where(
            is_new,
            synthesis_seconds[:, None] + _SHARE_OF_NEW_NETLISTS_PLACED * layout_seconds,
            layout_seconds,
        )
        chance = np.outer(self._chances(netlists, variant), self._chances(layouts, variant))
        rates = gain * chance / (seconds + _TRIAL_OVERHEAD_SECONDS)
        return Outlook(netlists, layouts, rates, layout_seconds)

    def _gain(
        self,
        sample: Progress | None,
        mhz: Array,
        mhz_variance: Array,
        area: Array,
        area_variance: Array,
    ) -> Array:
        """The expected rise of the best log score, times the chance of meeting the constraints."""
        goal, (of_speed, of_area) = self._search.goal, self._powers
        mean = of_speed * (mhz + log(goal.speed_per_mhz(sample) if sample else 1)) + of_area * area
        if sample is None or self.best is None:
            # With nothing to beat, the likelier to win comes first.
            gain = np.exp(
                3 * np.minimum(mean - (mean.max() if sample is None else self._top(mean)), 1)
            )
        else:
            spread = np.sqrt(of_speed**2 * mhz_variance + of_area**2 * area_variance) + _EXACT**2
            z = (mean - self.best) / spread
            gain = spread * np.maximum(z * _below(z) + np.exp(-(z**2) / 2) / sqrt(2 * pi), 0)
        if sample and goal.max_area:
            gain = gain * _below(
                (log(goal.max_area) - area + _EXACT) / (np.sqrt(area_variance) + _EXACT / 10)
            )
        if sample and (least_mhz := goal.least_mhz(sample)) and self._routed:
            gain = gain * _below((mhz - log(least_mhz)) / np.sqrt(mhz_variance))
        return np.asarray(gain)

    def _top(self, mean: Array) -> float:
        return max(map(self._log_score, self._routed), default=float(mean.max()))

    @property
    def _powers(self) -> tuple[float, float]:
        of_speed, of_area = self._search.goal.powers
        return of_speed or _SPEED_AS_TIE_BREAK * self._search.is_routed, of_area

    def _log_score(self, trial: Trial) -> float:
        assert trial.progress
        speed = self._search.goal.speed_per_mhz(trial.progress) * (trial.fmax_mhz or 1)
        return self._powers[0] * log(speed) + self._powers[1] * log(trial.progress.area)

    def _row(self, candidate: Candidate, is_depth: bool = False) -> Array:
        choices, count = self._choices[str(candidate.variant)], len(self._variants)
        extra, variant = np.zeros(self._extra), self._variants.index(choices.variant)
        extra[variant] = 1
        extra[count + variant] = extra[2 * count] = is_depth
        if (index := self._netlists.get(candidate.synthesis)) is not None:
            extra[2 * count + 1 + index] = 1
        features = choices.netlists[candidate.synthesis]
        if candidate.seed is not None:
            features = features + choices.layouts[layout_of(candidate)]
        return np.concatenate([features, extra])

    def _seen_frequencies(self) -> Iterable[tuple[Array, float, float]]:
        for netlist, progress in self._synthesized.items():
            yield self._row(netlist, is_depth=True), -log(progress.depth), _DEPTH_SPREAD
        for trial in self._trials:
            placed_mhz = trial.progress.placed_mhz if trial.progress else None
            if trial.can_rank and trial.fmax_mhz:
                yield self._row(trial.candidate), log(trial.fmax_mhz), self.seed_spread
            # Without those that were dropped for a poor placement, the rest would flatter.
            elif placed_mhz and trial.status == "pruned" and (r := self.routing(trial.candidate)):
                noise = hypot(self.seed_spread, r[1])
                yield self._row(trial.candidate), log(placed_mhz) + r[0], noise

    def _spread_between_seeds(self) -> float:
        alike = defaultdict(list)
        for trial in self._routed:
            key = trial.candidate.synthesis, layout_of(trial.candidate)
            alike[key].append(log(trial.fmax_mhz or 1))
        return _pooled_spread(alike.values(), _SEED_SPREAD)

    def _seconds(self, choices: Choices) -> tuple[Array, Array]:
        """By netlist and by layout: the space's factors on time, scaled to the variant's."""
        factors = self._effects.log_times
        own = [trial for trial in self._trials if trial.candidate.variant == choices.variant]
        synthesis = [
            log(trial.synthesis_seconds) - choices.netlists[trial.candidate.synthesis] @ factors
            for trial in own
            if trial.synthesis_seconds
        ]
        layout = [
            log(trial.progress.layout_seconds)
            - choices.layouts[layout_of(trial.candidate)] @ factors
            for trial in own
            if trial.status == "ok" and trial.progress and trial.progress.layout_seconds
        ]
        usual = fmean(synthesis or [0])
        return (
            np.exp(usual + np.array(list(choices.netlists.values())) @ factors),
            np.exp(fmean(layout or [usual]) + np.array(list(choices.layouts.values())) @ factors),
        )

    def _chances(self, parts: list[Candidate], variant: str) -> Array:
        """Of ending in a result that can rank, for each netlist or layout, by its own record."""
        good: Counter[Candidate] = Counter()
        bad: Counter[Candidate] = Counter()
        for trial in self._trials:
            is_slow_route = trial.progress is not None and trial.progress.stage == "route"
            if trial.candidate.variant == variant and trial.progress:
                record = good if trial.can_rank else bad
                if trial.status != "pruned" or is_slow_route:
                    record.update([trial.candidate.synthesis, layout_of(trial.candidate)])
        return np.array([((1 + good[p]) / (1 + good[p] + bad[p])) ** 2 for p in parts])


def _below(z: Array) -> Array:
    """The chance that a standard normal variable is below z."""
    return np.asarray(_erfc(-z / sqrt(2)) / 2)


def _pooled_spread(groups: Iterable[list[float]], prior: float) -> float:
    squares, freedom = _PRIOR_SAMPLES * prior**2, _PRIOR_SAMPLES
    for group in groups:
        mean = fmean(group)
        squares += sum((value - mean) ** 2 for value in group)
        freedom += len(group) - 1
    return sqrt(squares / freedom)
