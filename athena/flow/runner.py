"""Runs stages, or takes them from the cache."""

import re
import shutil
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from athena.flow.cache import StageCache, digest_files
from athena.flow.stage import Reading, Stage, StageRun
from athena.locations import shown
from athena.model.digest import short_id
from athena.model.errors import RunFailure, StageTimeout
from athena.toolchain.locks import locked
from athena.toolchain.process import MAX_LOG_MB, Limits, run_process
from athena.toolchain.tools import Tool

# A note is about a search, and its detail says where that stands.
State = Literal["running", "done", "cached", "stopped", "note"]
_MACHINE_FAULT = re.compile(
    r"No space left|Disk quota|bad_alloc|[Oo]ut of memory|Cannot allocate|Permission denied"
    r"|Too many open|Input/output error|Traceback|Killed"
)


@dataclass(frozen=True)
class Event:
    job: str
    title: str
    state: State
    detail: str = ""


@dataclass(frozen=True)
class Workshop:
    """What the jobs of one command share."""

    work: Path
    limits: Limits = field(default_factory=Limits)
    listener: Callable[[Event], None] = lambda event: None
    cancel: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True)
class Moment:
    """How far a running stage is."""

    stage: Stage
    silent_seconds: float  # since its last line
    cpu_seconds: float
    estimate_mhz: float | None


# Asked several times a second. It ends a stage by giving the failure to raise.
Overseer = Callable[[Moment], RunFailure | None]


class StageRunner:
    """Runs the stages of one job, and remembers them."""

    def __init__(
        self, workshop: Workshop, job: str, overseer: Overseer = lambda moment: None
    ) -> None:
        self._overseer = overseer
        self._overruling: RunFailure | None = None
        self.spent_cpu_seconds = 0.0  # by the stages that were not in the cache
        self._workshop = workshop
        self._cache = StageCache(workshop.work)
        self._job = job
        self.history: list[StageRun] = []

    def run(self, stage: Stage) -> StageRun:
        run = self.attempt(stage)
        if not run.ok:
            raise RunFailure(f"{stage.title} failed: {explain(run)}")
        return run

    def attempt(self, stage: Stage) -> StageRun:
        """Like `run`, but a tool's own failure is returned. A passed limit still raises."""
        # A run that was stopped says nothing about the same stage under another watch.
        stopped_tag = f"-{short_id(stage.watch.identity)[:8]}" if stage.watch else ""
        with locked(self._cache.lock_file(stage), self._workshop.cancel):
            cached = self._cache.lookup(stage) or self._cache.lookup(stage, stopped_tag)
            run = cached or self._execute(stage, stopped_tag)
        run = replace(run, verdict=_verdict_on(stage, run))
        self.history.append(run)
        if cached:
            self._tell(stage.title, "cached")
        else:
            self._tell(stage.title, "done" if run.ok else "stopped", f"{run.wall_seconds:.1f} s")
            self.spent_cpu_seconds += run.cpu_seconds
        if run.ending == "overruled" and self._overruling:
            raise self._overruling
        self._check_limits(stage, run)
        return run

    def install(self, tool: Tool) -> None:
        install_tool(tool, self._workshop, self._job)

    def _execute(self, stage: Stage, stopped_tag: str) -> StageRun:
        for tool in stage.tools.values():
            self.install(tool)
        self._tell(stage.title, "running")
        scratch = self._cache.prepare(stage)
        read = stage.watch.reader() if stage.watch else lambda line: Reading()

        estimate_mhz, last_line_at = None, time.monotonic()

        def on_tick(cpu_seconds: float) -> bool:
            self._overruling = self._overseer(
                Moment(stage, time.monotonic() - last_line_at, cpu_seconds, estimate_mhz)
            )
            return self._overruling is not None

        def on_line(line: str) -> bool:
            nonlocal estimate_mhz, last_line_at
            reading, last_line_at = read(line), time.monotonic()
            estimate_mhz = estimate_mhz or reading.estimate_mhz
            if reading.progress:
                self._tell(stage.title, "running", reading.progress)
            return reading.verdict is not None or reading.is_last

        try:
            outcome = run_process(
                ["/bin/sh", "run.sh"],
                scratch,
                scratch / "log",
                self._limits_for(stage),
                on_line=on_line,
                on_tick=on_tick,
                cancel=self._workshop.cancel,
            )
        except BaseException:
            shutil.rmtree(scratch, ignore_errors=True)
            raise
        shutil.rmtree(scratch / "tmp", ignore_errors=True)
        outputs = digest_files(scratch, [*stage.outputs, "log"])
        lacks_outputs = outcome.succeeded and not all(
            _is_whole(scratch / name) for name in stage.outputs
        )
        run = StageRun(
            name=stage.name,
            key=stage.key,
            folder=scratch,
            ending="incomplete" if lacks_outputs else outcome.ending,
            status=outcome.status,
            verdict=None,
            outputs=outputs,
            tools={tool.name: tool.version for tool in stage.tools.values()},
            wall_seconds=round(outcome.wall_seconds, 2),
            cpu_seconds=round(outcome.cpu_seconds, 2),
            peak_memory_mb=round(outcome.peak_memory_mb),
        )
        if run.ending == "stopped":
            return self._cache.publish(stage, run, stopped_tag)
        if run.ok or _will_fail_again(stage, run):
            return self._cache.publish(stage, run)
        # Kept for its log, under a name that no lookup asks for.
        return self._cache.publish(stage, run, "-failed")

    def _limits_for(self, stage: Stage) -> Limits:
        limits, own = self._workshop.limits, stage.own_limit
        return replace(limits, seconds=min(limits.seconds, own.seconds)) if own else limits

    def _check_limits(self, stage: Stage, run: StageRun) -> None:
        limits = self._limits_for(stage)
        if run.verdict is None and run.ending == "timeout":
            own = stage.own_limit if limits != self._workshop.limits else None
            advice = own.advice if own else "Raise --timeout."
            raise StageTimeout(f"{stage.title} did not end within {limits.seconds:g} s. {advice}")
        if run.verdict is None and run.ending == "flood":
            raise RunFailure(f"{stage.title} printed more than {MAX_LOG_MB} MB without ending.")
        if run.verdict is None and run.ending == "memory":
            raise RunFailure(
                f"{stage.title} took more than {limits.memory_gb:g} GB of memory. Raise --memory."
            )

    def _tell(self, title: str, state: State, detail: str = "") -> None:
        self._workshop.listener(Event(self._job, title, state, detail))


def install_tool(tool: Tool, workshop: Workshop, job: str) -> None:
    if not tool.is_installed:
        workshop.listener(Event(job, f"installing {tool.name}", "running"))
        tool.install(workshop.cancel)
        workshop.listener(Event(job, f"installing {tool.name}", "done"))


def explain(run: StageRun) -> str:
    """Why a stage failed, in one line."""
    lines = [line.strip() for line in run.log.splitlines() if line.strip()]
    errors = [line for line in lines if re.search(r"\bERROR\b|%Error|\berror:", line)]
    if run.verdict:
        cause = run.verdict
    elif errors:
        cause = errors[0].removeprefix("ERROR: ")
    elif run.ending == "incomplete":
        cause = "the tool ended without writing its output"
    elif (number := -run.status if run.status < 0 else run.status - 128) in signal.valid_signals():
        cause = f"the tool was killed: {signal.strsignal(number)}"
    else:
        cause = f"the tool exited with status {run.status}: {''.join(lines[-1:])}"
    return f"{cause[:400].rstrip('.')}. See {shown(run.folder / 'log')}"


def _is_whole(output: Path) -> bool:
    """The tools do not notice a full disk, and a report that was cut short must not be cached."""
    if not output.is_file():
        return False
    with output.open("rb") as file:
        file.seek(max(output.stat().st_size - 16, 0))
        return output.suffix != ".json" or file.read().rstrip().endswith(b"}")


def _verdict_on(stage: Stage, run: StageRun) -> str | None:
    """Judges the whole log, so that it does not matter when the live watch caught up."""
    if stage.watch is None:
        return None
    readings = map(stage.watch.reader(), run.log.split("\n"))
    return next((r.verdict for r in readings if r.verdict or r.is_last), None)


def _will_fail_again(stage: Stage, run: StageRun) -> bool:
    if run.ending != "exited" or stage.lasting_failure is None:
        return False
    log = run.log
    return bool(re.search(stage.lasting_failure, log)) and not _MACHINE_FAULT.search(log)
