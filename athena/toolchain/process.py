"""The one place that starts a process.

Each runs in a process group of its own, under a time and a memory limit, and the whole group
dies when Athena does, however that happens.
"""

import contextlib
import os
import select
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

import psutil

from athena.model.errors import Cancelled

# Standard input is a pipe that Athena holds and never writes. It closes even on SIGKILL, and a
# watchdog inside the group then kills the group. PR_SET_PDEATHSIG would miss grandchildren.
_GUARD = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-'
_POLL_SECONDS = 0.25
MAX_LOG_MB = 64

Ending = Literal["exited", "timeout", "memory", "flood", "stopped", "overruled"]


@dataclass(frozen=True)
class Limits:
    seconds: float = 3600
    memory_gb: float = 8


@dataclass(frozen=True)
class Exit:
    ending: Ending
    status: int  # negative: killed by that signal
    wall_seconds: float
    cpu_seconds: float
    peak_memory_mb: float

    @property
    def succeeded(self) -> bool:
        return self.ending == "exited" and self.status == 0


def run_process(
    command: Sequence[str],
    folder: Path,
    log: Path,
    limits: Limits,
    *,
    environment: Mapping[str, str] | None = None,
    on_line: Callable[[str], bool] = lambda line: False,
    on_tick: Callable[[float], bool] = lambda cpu_seconds: False,
    cancel: threading.Event | None = None,
) -> Exit:
    """Runs a command to its end, or until `on_line` (given its log) or `on_tick` says True."""
    started = time.monotonic()
    ending: Ending = "exited"
    peak_bytes, seen_cpu_seconds = 0, 0.0
    with log.open("wb") as output, log.open("rb") as reader:
        process = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, "sh", *command],
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            for _ in _ticks_until_exit(process.pid):
                resident_bytes, cpu_seconds = _measure_tree(process.pid)
                peak_bytes = max(peak_bytes, resident_bytes)
                seen_cpu_seconds = max(seen_cpu_seconds, cpu_seconds)
                if cancel and cancel.is_set():
                    raise Cancelled
                if log.stat().st_size > MAX_LOG_MB * 2**20:
                    ending = "flood"
                elif any(on_line(line) for line in _new_lines(reader)):
                    ending = "stopped"
                elif on_tick(seen_cpu_seconds):
                    ending = "overruled"
                elif time.monotonic() - started > limits.seconds:
                    ending = "timeout"
                # Not RLIMIT_AS: WebAssembly reserves gigabytes of addresses that it never touches.
                elif resident_bytes > limits.memory_gb * 2**30:
                    ending = "memory"
                if ending != "exited":
                    break
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            _, wait_status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(wait_status)
            process.communicate()
        if ending == "flood":
            output.truncate(2**20)
    return Exit(
        ending=ending,
        status=process.returncode,
        wall_seconds=time.monotonic() - started,
        cpu_seconds=max(usage.ru_utime + usage.ru_stime, seen_cpu_seconds),
        peak_memory_mb=peak_bytes / 2**20,
    )


def capture(
    command: Sequence[str], limits: Limits, environment: Mapping[str, str] | None = None
) -> tuple[Exit, str]:
    """Runs a command that needs no folder of its own, and gives what it printed."""
    with tempfile.TemporaryDirectory(prefix="athena-") as scratch:
        log = Path(scratch, "log")
        outcome = run_process(command, Path(scratch), log, limits, environment=environment)
        return outcome, log.read_text(errors="replace")


def _ticks_until_exit(pid: int) -> Iterator[None]:
    """Ticks while the process lives. It is left unreaped, so its group id cannot be reused."""
    try:
        handles, interval = [os.pidfd_open(pid)], _POLL_SECONDS
    except (AttributeError, OSError):  # before Linux 5.3, nothing wakes us at the exit
        handles, interval = [], _POLL_SECONDS / 5
    try:
        while True:
            select.select(handles, [], [], interval)
            if os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                return
            yield
    finally:
        for handle in handles:
            os.close(handle)


def _measure_tree(pid: int) -> tuple[int, float]:
    resident_bytes, cpu_seconds = 0, 0.0
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        for member in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                resident_bytes += member.memory_info().rss
                cpu_seconds += sum(member.cpu_times()[:4])
    return resident_bytes, cpu_seconds


def _new_lines(reader: IO[bytes]) -> list[str]:
    complete, newline, partial = reader.read(2**22).rpartition(b"\n")
    reader.seek(-len(partial), os.SEEK_CUR)
    return complete.decode(errors="replace").split("\n") if newline else []
