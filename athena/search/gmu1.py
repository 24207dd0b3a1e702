"""GMU_Optimization_1, from Marcin Rogawski's dissertation, in both its forms."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass

from athena.search.search import Search
from athena.search.strategy import Strategy
from athena.search.trial import Candidate, Trial, Value

Steps = Generator[Candidate, Trial, None]


@dataclass
class _Thread:
    steps: Steps
    wanted: Candidate | None
    is_waiting: bool = False


class Gmu1(Strategy):
    """For each synthesis goal, a rising frequency request at each effort and placement seed."""

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        goals = search.space.gmu1.goals.values()
        # Each goal's steps follow one from another, so only goals can run side by side.
        plans = [self._steps(goal, variant) for variant in search.variants for goal in goals]
        self._threads = [_Thread(steps, next(steps)) for steps in plans]

    def ask(self) -> Candidate | None:
        for thread in self._threads:
            if thread.wanted and not thread.is_waiting:
                thread.is_waiting = True
                # Goals take turns, so that a short budget does not all go to the first.
                self._threads = [*(t for t in self._threads if t is not thread), thread]
                return thread.wanted
        return None

    def tell(self, trial: Trial) -> None:
        for thread in self._threads:
            wanted = thread.wanted
            if wanted and thread.is_waiting and self.search.resolve(wanted) == trial.candidate:
                thread.is_waiting = False
                try:
                    thread.wanted = thread.steps.send(trial)
                except StopIteration:
                    thread.wanted = None
                return

    def _steps(self, goal: Mapping[str, Value], variant: str) -> Steps:
        plan, seeds = self.search.space.gmu1, self.search.seeds
        best_mhz = _mhz((yield Candidate(goal, seeds[0], variant)))
        hard = {**goal, **plan.high_effort}
        ways = [(goal, seeds[0]), *((hard, seed) for seed in seeds[: plan.seeds])]
        for step in plan.steps_percent:
            for options, seed in ways:
                while True:
                    # nextpnr heeds a request only when it rips up.
                    request: dict[str, Value] = {
                        "pnr.timing_ripup": True,
                        "pnr.frequency_mhz": round(best_mhz * (1 + step / 100), 2),
                    }
                    asked = {**options, **request} if best_mhz else options
                    achieved_mhz = _mhz((yield Candidate(asked, seed, variant)))
                    if achieved_mhz <= best_mhz:
                        break
                    best_mhz = achieved_mhz


class Gmu1Seeds(Strategy):
    """The form for tools that ignore a requested frequency: every seed with every goal."""

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._candidates = (
            Candidate(goal, seed, variant)
            for seed in search.seeds
            for variant in search.variants
            for goal in search.space.gmu1.goals.values()
        )

    def ask(self) -> Candidate | None:
        return next(self._candidates, None)


def _mhz(trial: Trial) -> float:
    return (trial.fmax_mhz or 0) if trial.can_rank else 0
