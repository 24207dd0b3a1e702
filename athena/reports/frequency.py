"""Chooses the clock of a vendor's run, and decides whether it has a frequency."""

import re
from dataclasses import dataclass

from athena.model.errors import InputError, list_some, suggest
from athena.reports.report import Clock, Timing
from athena.reports.run import VendorRun

# The tools constrain their own debug and configuration clocks, even if the user constrains none.
_HOUSEKEEPING = re.compile(r"altera_reserved_tck|~ALTERA_|^dbg_hub/|altera_int_osc_clk")


@dataclass(frozen=True, kw_only=True)
class Frequency:
    clock: Clock | None = None
    mhz: float | None = None
    gap: str | None = None  # why there is none
    warnings: tuple[str, ...] = ()
    doubt: str | None = None  # why the result must not rank


def frequency_of(run: VendorRun, named: str | None, port: str | None) -> Frequency:
    """`named` is the user's choice of clock, and `port` the descriptor's clock."""
    timing = run.timing
    if timing is None:
        return Frequency(gap="no timing report was imported")
    if run.timing_stage != "route":
        return Frequency(gap="the timing report does not show a routed design")
    clock = _choose(timing, named, port, run.reports[-1].name)
    hold = timing.hold_slack_ns
    doubts = []
    if hold is not None and hold < 0:
        doubts.append(f"the layout violates hold times, by {-hold:g} ns")
    if clock is None or clock.fmax_mhz is None:
        warnings = tuple(f"{doubt}." for doubt in doubts)
        gap = _why_untimed(timing, clock)
        return Frequency(clock=clock, gap=gap, warnings=warnings, doubt=next(iter(doubts), None))

    if timing.is_partial:
        doubts.append("some registers have no constrained clock, so their paths are not timed")
    notes = [*(f"{doubt}." for doubt in doubts), *clock.warnings]
    if hold is None:
        notes.append("the timing report does not check hold times.")
    if port and not named and not _is_called(clock, port):
        notes.append(f"the report has no clock '{port}', so its only one, {clock.name}, is used.")
    if others := [other.name for other in timing.clocks if other.has_paths and other is not clock]:
        notes.append(
            f"the frequency is that of {clock.name} alone; paths on {list_some(others)}, "
            "and between clocks, are not in it."
        )
    return Frequency(
        clock=clock, mhz=clock.fmax_mhz, warnings=tuple(notes), doubt=next(iter(doubts), None)
    )


def _choose(timing: Timing, named: str | None, port: str | None, file: str) -> Clock | None:
    wanted = named or port
    matches = [clock for clock in timing.clocks if clock.name == wanted] or [
        clock for clock in timing.clocks if wanted and _is_called(clock, wanted)
    ]
    if len(matches) == 1 and (named or matches[0].has_paths):
        return matches[0]
    if not matches and (not timing.clocks or wanted in timing.unconstrained_ports):
        return None
    if named and not matches:
        mend = suggest(named, [clock.name for clock in timing.clocks], "clocks")
        raise InputError(f"{file}: the report has no clock '{named}'. {mend}")
    timed = [c for c in timing.clocks if c.has_paths and not _HOUSEKEEPING.search(c.name)]
    if not timed:
        return next(iter(matches), None)
    if len(timed) == 1 and not matches:
        return timed[0]
    # The descriptor's clock may only feed a PLL, and which output drives the core is not stated.
    cause = "no path lies within the clock" if len(matches) == 1 else "no single clock is called"
    raise InputError(
        f"{file}: {f'{cause} {wanted!r}' if wanted else 'the design has several clocks'}. Name the "
        f"core's clock with --clock: {list_some((clock.name for clock in timed), limit=30)}."
    )


def _is_called(clock: Clock, name: str) -> bool:
    # VHDL names have no case.
    return name.casefold() in (known.casefold() for known in (clock.name, *clock.ports))


def _why_untimed(timing: Timing, clock: Clock | None) -> str:
    if clock:
        return clock.gap or f"the report times no path within the clock {clock.name}"
    if timing.is_partial or not timing.clocks:
        return "the core's clock is not constrained (create_clock), so its paths were not timed"
    return "the report times no path within a clock of the design"
