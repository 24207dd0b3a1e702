"""What a vendor's report says, in terms that both vendors share."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from pathlib import Path

from athena.locations import shown
from athena.model.errors import InputError

FIGURES = ("area", "luts", "ffs", "slices", "brams", "dsps")


class NotAReport(InputError):
    """A file holds nothing to import. In a folder, it is passed over."""


class Progress(IntEnum):
    """How far the tool had come. Finer than a stage, so that the later of two reports wins."""

    SYNTHESIZED = 1
    OPTIMIZED = 2
    PLACED = 3
    OPTIMIZED_AFTER_PLACING = 4
    ROUTED = 5
    OPTIMIZED_AFTER_ROUTING = 6

    @property
    def stage(self) -> str:
        if self >= Progress.ROUTED:
            return "route"
        return "place" if self >= Progress.PLACED else "synth"


@dataclass(frozen=True)
class Source:
    path: Path
    text: str = field(repr=False)

    def place(self, offset: int) -> str:
        line = self.text.count("\n", 0, offset) + 1
        return f"{shown(self.path)}:{line}"

    def damaged(self, offset: int, cause: str) -> InputError:
        return InputError(f"{self.place(offset)}: {cause}. Import the file as the tool wrote it.")

    def cut_short(self, missing: str) -> InputError:
        return InputError(
            f"{self.place(len(self.text.rstrip()))}: the report ends before {missing}. "
            "Copy the whole file, or have the tool write it again."
        )


@dataclass(frozen=True)
class Part:
    target: str
    device: str | None
    speed_grade: str | None


@dataclass(frozen=True, kw_only=True)
class Usage:
    figures: dict[str, float]  # keyed by FIGURES
    gaps: dict[str, str]  # why a figure is absent
    area_unit: str | None
    note: str
    warnings: tuple[str, ...] = ()
    doubt: str | None = None  # why the figures must not rank


@dataclass(frozen=True, kw_only=True)
class Clock:
    name: str
    ports: tuple[str, ...] = ()
    has_paths: bool = False
    fmax_mhz: float | None = None
    gap: str | None = None  # why a clock with paths has no frequency
    warnings: tuple[str, ...] = ()
    evidence: dict[str, float | str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Timing:
    clocks: tuple[Clock, ...]
    note: str
    hold_slack_ns: float | None
    is_partial: bool = False  # some registers have no constrained clock
    unconstrained_ports: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    stage: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Report:
    """Holds one of `usage`, `timing` and `failure`."""

    source: Source
    tool: str
    version: str
    top: str | None
    revision: str | None = None
    part: Part
    progress: Progress
    written: datetime | None
    usage: Usage | None = None
    timing: Timing | None = None
    failure: Failure | None = None

    @property
    def name(self) -> str:
        return shown(self.source.path)


def read_date(text: str) -> datetime | None:
    """Both vendors print 'Thu Aug  8 11:06:26 2024'. A date in another form is not compared."""
    try:
        return datetime.strptime(" ".join(text.split()[-4:]), "%b %d %H:%M:%S %Y")
    except ValueError:
        return None
