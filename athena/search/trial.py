"""What a strategy asks for, and what it is told."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal

from athena.model.result import Status

Value = bool | int | float | str | None


@dataclass(frozen=True)
class Candidate:
    """A run to try. `options` has dotted keys, such as 'synth.mapping', and only changes."""

    options: Mapping[str, Value] = field(default_factory=dict)
    seed: int | None = None  # None: the search's own
    variant: str | None = None  # None: the search's first

    def __hash__(self) -> int:
        return hash((frozenset(self.options.items()), self.seed, self.variant))

    @cached_property
    def synthesis(self) -> "Candidate":
        """The part that decides the netlist."""
        options = {key: value for key, value in self.options.items() if key.startswith("synth.")}
        return Candidate(options, None, self.variant)

    def describe(self) -> str:
        changes = [f"{key.partition('.')[2]}={as_text(v)}" for key, v in self.options.items()]
        return " ".join(changes) or "defaults"


@dataclass(frozen=True, kw_only=True)
class Progress:
    """What is known of a run that has been synthesized. None of it is a result."""

    # 'place' is given once, when placement ends; 'route' several times a second from then on.
    stage: Literal["synth", "place", "route"]
    area: float
    depth: float  # of the longest path, in LUT levels
    netlist: str  # equal for netlists that differ only in names
    bits_per_cycle: float | None
    latency_cycles: float | None
    placed_mhz: float | None = None  # the placer's estimate
    layout_seconds: float = 0  # CPU time of placement and routing so far


@dataclass(frozen=True, kw_only=True)
class Trial:
    """A candidate that has been run."""

    candidate: Candidate
    result_id: str
    status: Status
    failed_stage: str | None = None
    message: str | None = None  # why it failed, was pruned or cannot rank
    can_rank: bool = False
    fmax_mhz: float | None = None
    progress: Progress | None = None  # as it last stood
    synthesis_seconds: float = 0  # what synthesis took when it ran, cached or not
    cpu_seconds: float = 0  # what this trial cost the search
    was_cut_short: bool = False  # by the end of the budget

    @property
    def area(self) -> float | None:
        return self.progress.area if self.progress else None

    @property
    def throughput_mbps(self) -> float | None:
        bits = self.progress.bits_per_cycle if self.progress else None
        return bits * self.fmax_mhz if bits and self.fmax_mhz else None

    def as_record(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_record(record: Mapping[str, Any]) -> "Trial":
        parts: dict[str, Any] = {
            "candidate": Candidate(**record["candidate"]),
            "progress": record["progress"] and Progress(**record["progress"]),
        }
        return Trial(**{**record, **parts})


def as_text(value: Value) -> str:
    """A value as YAML has it."""
    return value if isinstance(value, str) else json.dumps(value)
