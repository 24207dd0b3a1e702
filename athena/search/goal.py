"""What a search aims for, and which trials are best by it."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import isfinite

from athena.model.errors import InputError, suggest
from athena.search.trial import Progress, Trial

# The powers of speed and of area in each goal's score.
_POWERS = {"tpa": (1, -1), "throughput": (1, 0), "area": (0, -1), "latency-area": (1, -1)}


@dataclass(frozen=True)
class Goal:
    name: str = "tpa"
    max_area: float | None = None
    min_throughput: float | None = None  # Mbit/s
    min_frequency: float | None = None  # MHz

    def __post_init__(self) -> None:
        if self.name not in _POWERS:
            raise InputError(f"unknown goal '{self.name}'. {suggest(self.name, _POWERS, 'goals')}")
        for name in ("max_area", "min_throughput", "min_frequency"):
            limit = getattr(self, name)
            if limit is not None and not (
                isinstance(limit, int | float) and isfinite(limit) and limit > 0
            ):
                raise InputError(f"--{name.replace('_', '-')} must be a number above zero.")

    @property
    def powers(self) -> tuple[int, int]:
        return _POWERS[self.name]

    @property
    def needs_frequency(self) -> bool:
        return self.name != "area" or bool(self.min_throughput or self.min_frequency)

    def speed_per_mhz(self, progress: Progress) -> float:
        """Mbit/s, or messages a nanosecond where latency counts, at 1 MHz."""
        if self.name == "latency-area" and progress.latency_cycles:
            return 1 / (1000 * progress.latency_cycles)
        return progress.bits_per_cycle or 1

    def least_mhz(self, progress: Progress) -> float:
        for_throughput = (self.min_throughput or 0) / (progress.bits_per_cycle or 1)
        return max(self.min_frequency or 0, for_throughput)

    def score(self, trial: Trial) -> float | None:
        """Higher is better. None for a trial that cannot rank."""
        if not (trial.can_rank and trial.progress):
            return None
        return self.score_at(trial.progress, trial.fmax_mhz or 1)

    def score_at(self, progress: Progress, mhz: float) -> float:
        of_speed, of_area = self.powers
        return float((self.speed_per_mhz(progress) * mhz) ** of_speed * progress.area**of_area)

    def figure(self, trial: Trial) -> float | None:
        """The score as people quote it: an area, or a latency × area, is better when lower."""
        score = self.score(trial)
        if self.name == "area":
            return trial.area if score else None
        return 1 / score if score and self.name == "latency-area" else score

    def allows(self, trial: Trial) -> bool:
        return bool(
            trial.can_rank
            and trial.progress
            and trial.progress.area <= (self.max_area or trial.progress.area)
            and (trial.fmax_mhz or 0) >= self.least_mhz(trial.progress)
        )

    def best_first(self, trials: Iterable[Trial]) -> list[Trial]:
        """Those that meet the constraints. Of equals, the faster wins, then the smaller."""
        return sorted(
            filter(self.allows, trials),
            key=lambda trial: (-(self.score(trial) or 0), -self._speed(trial), trial.area),
        )

    def pareto_front(self, trials: Iterable[Trial]) -> list[Trial]:
        """Smallest first, the trials that no other beats in both area and speed."""
        front: list[Trial] = []
        ranked = (trial for trial in trials if trial.can_rank)
        for trial in sorted(ranked, key=lambda trial: (trial.area, -self._speed(trial))):
            if not front or self._speed(trial) > self._speed(front[-1]):
                front.append(trial)
        return front

    def _speed(self, trial: Trial) -> float:
        return self.speed_per_mhz(trial.progress) * (trial.fmax_mhz or 0) if trial.progress else 0
