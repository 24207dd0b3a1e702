"""Follows nextpnr's log, to show progress and to give up on a run that cannot succeed."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from athena.flow.fpga.devices import Candidate, describe_shortage
from athena.flow.fpga.harness import MAIN_CLOCK
from athena.flow.stage import Reading
from athena.model.target import Resource

_UTILISATION = re.compile(r"Info:\s+(\w+):\s+(\d+)/\s*\d+\s+\d+%")
_PLACING = re.compile(r"Info:\s+(?:at iteration #|iter=)(\d+)")
_ESTIMATE = re.compile(rf"\w+: Max frequency for clock +'[^']*{MAIN_CLOCK}[^']*': ([\d.]+) MHz")
_ROUTER1 = re.compile(r"Info:\s+(\d+) \|[\d ]+\|[\d ]+\|\s*(\d+)\|")
_ROUTER2 = re.compile(r"Info:\s+iter=(\d+) wires=\d+ overused=(\d+)")

# Iterations without a new best, after which a router is taken to be stuck. One of router1's
# routes an arc; one of router2's passes over every net that is in conflict.
ROUTER1_PATIENCE = 100_000
ROUTER2_PATIENCE = 300


@dataclass(frozen=True)
class RouterWatch:
    candidate: Candidate
    packed_resources: dict[str, Resource]

    @property
    def identity(self) -> object:
        limits = (self.candidate.device.capacity, self.candidate.limit, self.packed_resources)
        return [limits, ROUTER1_PATIENCE, ROUTER2_PATIENCE]

    def reader(self) -> Callable[[str], Reading]:
        progress = _Convergence()

        def read(line: str) -> Reading:
            if match := _ROUTER2.match(line):
                return progress.step(
                    int(match[1]), int(match[2]), ROUTER2_PATIENCE, "wires overused"
                )
            if match := _ROUTER1.match(line):
                return progress.step(int(match[1]), int(match[2]), ROUTER1_PATIENCE, "arcs left")
            if match := _PLACING.match(line):
                return Reading(progress=f"placing, iteration {match[1]}")
            if match := _UTILISATION.match(line):
                return Reading(verdict=self._over_limit(match[1], int(match[2])))
            if match := _ESTIMATE.match(line):
                return Reading(estimate_mhz=float(match[1]))
            return Reading()

        return read

    def _over_limit(self, cell: str, used: int) -> str | None:
        device, limit = self.candidate.device, self.candidate.limit
        resource = self.packed_resources.get(cell)
        if resource not in device.capacity or used <= limit * device.capacity[resource]:
            return None
        return describe_shortage(f"{cell} cells", used, device.capacity[resource], device, limit)


def placed_mhz(log: str) -> float | None:
    """The placer's estimate of the frequency. It is no result, and exists only in the log."""
    return float(match[1]) if (match := _ESTIMATE.search(log)) else None


class _Convergence:
    def __init__(self) -> None:
        self._fewest: int | None = None
        self._best_iteration = 0

    def step(self, iteration: int, remaining: int, patience: int, noun: str) -> Reading:
        # At zero the route is whole; timing-driven rip-up may then open it and start again.
        if not self._fewest or remaining < self._fewest or iteration < self._best_iteration:
            self._fewest, self._best_iteration = remaining, iteration
        if iteration - self._best_iteration >= patience:
            return Reading(verdict=f"routing stopped converging, with {self._fewest:,} {noun}")
        return Reading(progress=f"routing, {remaining:,} {noun}")
