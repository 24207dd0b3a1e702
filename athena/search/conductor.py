"""Asks a strategy for trials, has them run side by side, and holds the search to its budget."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from athena.model.errors import AthenaError, InputError
from athena.search import explain
from athena.search.budget import Budget
from athena.search.registry import describe_fault
from athena.search.search import Search
from athena.search.strategy import Strategy
from athena.search.trial import Candidate, Progress, Trial

Answer = TypeVar("Answer")
_MOST_REPEATS = 5000  # in a row, after which a strategy has nothing new to ask
_MOST_FOR_EXPLAINING = 0.3  # of the budget


@dataclass(frozen=True)
class Supervision:
    """What a running trial consults."""

    review: Callable[[Progress], str | None]
    is_over_budget: Callable[[float], bool]  # given the CPU seconds that the trial has cost so far


class Lab(Protocol):
    def run(self, candidate: Candidate, supervision: Supervision) -> Trial: ...

    def stop(self) -> None:
        """Ends every running trial."""


class Conductor:
    def __init__(
        self,
        search: Search,
        kind: type[Strategy],
        budget: Budget,
        *,
        explains: bool = True,
        earlier_wall_seconds: float = 0,
        on_trial: Callable[[Trial], None] = lambda trial: None,
    ) -> None:
        self._search, self._budget, self._explains = search, budget, explains
        self._on_trial = on_trial
        self._started = time.monotonic() - earlier_wall_seconds
        self._lock = threading.RLock()
        self._thinking_seconds = 0.0
        self._running_cpu_seconds: dict[Candidate, float] = {}
        self._owed: Counter[Candidate] = Counter()  # asked by the strategy, and not yet told
        self._is_explaining = False
        self._strategy = self._consult(lambda: kind(search))

    @property
    def wall_seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def spent(self) -> float:
        """In the budget's unit."""
        with self._lock:
            trials = self._search.trials
            runs = sum(not trial.was_cut_short for trial in trials) + len(self._search.running)
            cpu_seconds = sum(trial.cpu_seconds for trial in trials) + self._thinking_seconds
            cpu_seconds += sum(self._running_cpu_seconds.values())
            return self._budget.spent(runs, self.wall_seconds, cpu_seconds)

    def conduct(self, lab: Lab, workers: int) -> None:
        running: set[Future[Trial]] = set()
        with ThreadPoolExecutor(workers) as pool:
            try:
                while True:
                    while len(running) < workers and (start := self._next_trial(workers)):
                        running.add(pool.submit(lab.run, *start))
                    if not running:
                        return
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    for future in done:
                        self._finish(future.result())
            except BaseException:
                lab.stop()
                raise

    def _next_trial(self, workers: int) -> tuple[Candidate, Supervision] | None:
        with self._lock:
            search = self._search
            baseline, left = search.baseline, self._budget.amount - self.spent
            if not search.trial_of(baseline) and baseline not in search.running:
                # Every gain is measured against it, so nothing cuts it short.
                search.running.append(baseline)
                return baseline, Supervision(lambda progress: None, lambda seconds: False)
            if left <= 0 or not search.variants:
                return None
            search.seconds_left = None if self._budget.unit == "runs" else left
            self._is_explaining = self._is_explaining or left <= self._reserve(workers)
            candidate = None if self._is_explaining else self._ask()
            is_strategys = candidate is not None
            if candidate is None and (self._is_explaining or not search.running):
                candidate = self._next_for_explaining()
            if candidate is None:
                return None
            search.running.append(candidate)
            return candidate, self._supervision(candidate, is_strategys)

    def _ask(self) -> Candidate | None:
        search = self._search
        for _ in range(_MOST_REPEATS):
            asked = self._consult(self._strategy.ask)
            if asked is None:
                return None
            if not isinstance(asked, Candidate):
                raise InputError(f"the strategy's ask() gave {asked!r:.80}, and not a Candidate.")
            candidate = search.resolve(asked)
            if known := search.trial_of(candidate) or search.fault_of(candidate.variant):
                self._tell(replace(known, candidate=candidate))
                continue
            self._owed[candidate] += 1
            if candidate not in search.running:
                return candidate
        return None

    def _reserve(self, workers: int) -> float:
        """What it would take to explain the best trial so far."""
        best = self._search.best
        if not (self._explains and best and best.progress):
            return 0
        missing = explain.missing_trials(self._search, best)
        new_netlists = sum(c.synthesis != best.candidate.synthesis for c in missing)
        seconds = (
            len(missing) * best.progress.layout_seconds + new_netlists * best.synthesis_seconds
        )
        needed = self._budget.spent(len(missing), 1.2 * seconds / workers, 1.2 * seconds)
        return min(needed, _MOST_FOR_EXPLAINING * self._budget.amount)

    def _next_for_explaining(self) -> Candidate | None:
        search = self._search
        if not self._explains or (best := search.best) is None:
            return None
        missing = (c for c in explain.missing_trials(search, best) if c not in search.running)
        # The rest of a reserve goes to seeds. What a strategy leaves by ending stays unspent.
        return next(missing, None) or (
            explain.next_seed(search, best) if self._is_explaining else None
        )

    def _supervision(self, candidate: Candidate, is_strategys: bool) -> Supervision:
        def review(progress: Progress) -> str | None:
            if not is_strategys:
                return None
            reason = self._consult(lambda: self._strategy.review(candidate, progress))
            return str(reason) if reason else None

        def is_over_budget(cpu_seconds: float) -> bool:
            with self._lock:
                self._running_cpu_seconds[candidate] = cpu_seconds
                return self._budget.unit != "runs" and self.spent >= self._budget.amount

        return Supervision(review, is_over_budget)

    def _finish(self, trial: Trial) -> None:
        with self._lock:
            trial = replace(trial, cpu_seconds=round(trial.cpu_seconds + self._thinking_seconds, 2))
            self._thinking_seconds = 0
            self._running_cpu_seconds.pop(trial.candidate, None)
            self._search.running.remove(trial.candidate)
            self._search.record(trial)
            self._on_trial(trial)
            for _ in range(self._owed.pop(trial.candidate, 0)):
                self._tell(trial)

    def _tell(self, trial: Trial) -> None:
        self._consult(lambda: self._strategy.tell(trial))

    def _consult(self, question: Callable[[], Answer]) -> Answer:
        with self._lock:
            before = time.thread_time()
            try:
                return question()
            except AthenaError:
                raise
            except Exception as error:
                raise AthenaError(
                    f"the strategy failed: {describe_fault(error)}. The trials so far are stored."
                ) from error
            finally:
                self._thinking_seconds += time.thread_time() - before
