"""The default strategy: always the run with the most expected gain for each CPU second.

Synthesis is cheap, and gives the exact area and a fair guess at speed. So it mostly screens
netlists at first, and turns to layout options and seeds as new netlists stop promising a gain.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, permutations, product

import numpy as np

from athena.search.effects import Effects
from athena.search.forecast import ROUTER_OPTIONS, Choices, Forecast, layout_of
from athena.search.search import EarlierRun, Search
from athena.search.strategy import Strategy
from athena.search.trial import Candidate, Progress, Trial

_HINTS = 2  # of this core, and as many of its algorithm's other cores
# A trial goes on while it promises this share of what the best other one does.
_GOES_ON_AFTER = {"synth": 0.4, "place": 0.5}
_ROUTING_SHARE = 0.35  # of a layout's time
_HOPELESS_FACTOR = 3  # on the time that a layout was expected to take
_HOPELESS_SECONDS = 10


class Guided(Strategy):
    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._effects = Effects(search)
        self._choices = {name: Choices(search, self._effects, name) for name in search.defaults}
        self._synthesized: dict[Candidate, Progress] = {}
        self._first_with_netlist: dict[tuple[str | None, str], Candidate] = {}
        self._deadlines: dict[Candidate, float] = {}
        self._hints = [search.resolve(hint) for hint in _hints(search)]
        self._openings = [
            *self._hints,
            *(search.resolve(Candidate(variant=v)) for v in search.defaults),
        ]

    def ask(self) -> Candidate | None:
        search = self.search
        while self._openings:
            if (
                not search.trial_of(opening := self._openings.pop(0))
                and opening not in search.running
            ):
                return opening
        return self._most_promising(self._forecast())[1]

    def review(self, candidate: Candidate, progress: Progress) -> str | None:
        search = self.search
        if progress.stage == "route":
            deadline = self._deadlines.get(candidate, progress.layout_seconds)
            is_hopeless = progress.layout_seconds > deadline
            return "routing takes far longer than that of other trials" if is_hopeless else None
        self._note(candidate, progress)
        if progress.area > (search.goal.max_area or progress.area):
            return "its area is over the limit"
        if candidate in self._hints:
            return None
        if self._is_duplicate(candidate.synthesis):
            first = self._first_with_netlist[candidate.variant, progress.netlist]
            return f"its netlist is that of {first.describe()}"
        forecast = self._forecast()
        if forecast.best is None:
            return None

        outlook = forecast.outlook(str(candidate.variant))
        column = outlook.layouts.index(layout_of(candidate))
        seconds = float(outlook.layout_seconds[column])
        self._deadlines[candidate] = _HOPELESS_FACTOR * seconds + _HOPELESS_SECONDS
        if progress.stage == "synth":
            rate = outlook.rates[outlook.netlists.index(candidate.synthesis), column]
            reason = "its area and depth promise too little"
        elif (gain := forecast.gain_if_routed(candidate, progress)) is not None:
            rate = gain / (_ROUTING_SHARE * seconds)
            reason = f"its placement, at about {progress.placed_mhz:.0f} MHz, promises too little"
        else:
            return None
        best_rate = self._most_promising(forecast)[0]
        return reason if rate < _GOES_ON_AFTER[progress.stage] * best_rate else None

    def _forecast(self) -> Forecast:
        for trial in self.search.trials:
            self._note(trial.candidate, trial.progress)
        return Forecast(self.search, self._effects, self._choices, self._synthesized)

    def _note(self, candidate: Candidate, progress: Progress | None) -> None:
        self._choices[str(candidate.variant)].include(candidate)
        if progress and candidate.synthesis not in self._synthesized:
            self._synthesized[candidate.synthesis] = progress
            key = (candidate.variant, progress.netlist)
            self._first_with_netlist.setdefault(key, candidate.synthesis)

    def _is_duplicate(self, netlist: Candidate) -> bool:
        progress = self._synthesized.get(netlist)
        return bool(
            progress and self._first_with_netlist[netlist.variant, progress.netlist] != netlist
        )

    def _likely_duplicates(self) -> Iterator[Candidate]:
        """Two values that gave one netlist are taken to do so beside other options as well."""
        swaps = set()
        for one, other in permutations(self._twins(), 2):
            changes = {key for key, _ in one.options.items() ^ other.options.items()}
            is_same = self._synthesized[one].netlist == self._synthesized[other].netlist
            if is_same and len(changes) == 1 and one.variant == other.variant:
                key = changes.pop()
                swaps.add((one.variant, key, one.options.get(key), other.options.get(key)))
        for netlist, (variant, key, value, twin) in product(self._synthesized, swaps):
            if (netlist.variant, netlist.options.get(key)) == (variant, value):
                options = {**netlist.options, key: twin}
                yield Candidate({k: v for k, v in options.items() if v is not None}, None, variant)

    def _twins(self) -> list[Candidate]:
        counts = Counter(progress.netlist for progress in self._synthesized.values())
        return [netlist for netlist, p in self._synthesized.items() if counts[p.netlist] > 1]

    def _most_promising(self, forecast: Forecast) -> tuple[float, Candidate | None]:
        search = self.search
        started = [*(t.candidate for t in search.trials if not t.was_cut_short), *search.running]
        # A netlist that was asked for and is not known is being made, or could not be.
        closed = {c.synthesis for c in started if c.synthesis not in self._synthesized}
        closed |= set(filter(self._is_duplicate, self._synthesized))
        closed |= set(self._likely_duplicates()) - self._synthesized.keys()
        closed |= {t.candidate.synthesis for t in search.trials if _is_flawed(t)}
        limit = search.goal.max_area
        closed |= {n for n, p in self._synthesized.items() if limit and p.area > limit}
        runs = Counter((c.synthesis, layout_of(c)) for c in set(started))

        best: tuple[float, Candidate | None] = (-1, None)
        for variant in search.variants:
            outlook = forecast.outlook(variant)
            rates = outlook.rates.copy()
            rates[[netlist in closed for netlist in outlook.netlists]] = -1
            if search.seconds_left is not None and forecast.best is not None:
                rates[:, outlook.layout_seconds > search.seconds_left] *= 1e-6
            for index in np.argsort(-rates, axis=None, kind="stable"):
                row, column = divmod(int(index), len(outlook.layouts))
                netlist, layout = outlook.netlists[row], outlook.layouts[column]
                if rates[row, column] < 0 or (best[1] and rates[row, column] <= best[0]):
                    break
                if runs[netlist, layout] < len(search.seeds):
                    options = {**netlist.options, **layout.options}
                    best = (
                        rates[row, column],
                        self._seeded(Candidate(options, None, variant), started),
                    )
                    break
        return best

    def _seeded(self, unseeded: Candidate, started: list[Candidate]) -> Candidate:
        """Another router on an old seed starts from an old placement. Only the best deserves it."""
        best = self.search.best
        stale = {_placement(c) for c in started} - {best and _placement(best.candidate)}
        seeded = (replace(unseeded, seed=seed) for seed in self.search.seeds)
        unused = list(islice((c for c in seeded if c not in started), len(stale) + 1))
        return next((c for c in unused if _placement(c) not in stale), unused[0])


def _placement(candidate: Candidate) -> Candidate:
    options = {key: v for key, v in candidate.options.items() if key not in ROUTER_OPTIONS}
    return replace(candidate, options=options)


def _is_flawed(trial: Trial) -> bool:
    """Its netlist is wrong, cannot be timed or ranks apart. A seed mends only a hold violation."""
    is_unranked = trial.status == "ok" and not trial.can_rank
    return trial.failed_stage == "verify" or (is_unranked and "hold" not in str(trial.message))


def _hints(search: Search) -> Iterator[Candidate]:
    """The best earlier runs of these very cores, and of others of the same algorithm."""
    of_speed, of_area = search.goal.powers

    def candidate(run: EarlierRun, variant: str) -> Candidate:
        keys = [*search.choices, "pnr.frequency_mhz"] if run.variant else search.choices
        options = {key: run.settings[key] for key in keys if key in run.settings}
        options = {k: v for k, v in options.items() if v in search.choices.get(k, [v])}
        return Candidate(options, run.seed if run.variant else None, variant)

    runs = sorted(search.earlier, key=lambda run: -(run.fmax_mhz**of_speed) * run.area**of_area)
    for variant in search.defaults:
        own = [run for run in runs if run.variant == variant]
        yield from (candidate(run, variant) for run in own[:_HINTS])
    best_of_each = {r.core: r for r in reversed(runs) if r.is_same_algorithm and not r.variant}
    for run in list(best_of_each.values())[:_HINTS]:
        yield candidate(run, next(iter(search.defaults)))
