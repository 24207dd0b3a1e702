"""Shows each stage's progress on stderr: live on a terminal, as plain lines in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from athena import locations
from athena.flow.runner import Event, Workshop
from athena.toolchain.process import Limits

_SECONDS_BETWEEN_LINES = 15


@contextmanager
def watched_workshop(
    timeout: float = Limits.seconds, memory_gb: float = Limits.memory_gb, lists_stages: bool = True
) -> Iterator[Workshop]:
    """Without `lists_stages`, only notes and stages that run long leave a line behind."""
    work, limits = locations.work_folder(), Limits(timeout, memory_gb)
    if not sys.stderr.isatty():
        yield Workshop(work, limits, _PlainLines(lists_stages).tell)
        return
    display = _LiveDisplay(lists_stages)
    with display.progress:
        yield Workshop(work, limits, display.tell)


def _line(event: Event) -> str:
    if event.state == "note":
        return f"{event.job}: {event.title}" + (f" [{event.detail}]" if event.detail else "")
    state = "" if event.state == "running" else event.state
    outcome = ", ".join(filter(None, (state, event.detail)))
    return f"{event.job}: {event.title}" + (f" ({outcome})" if outcome else "")


class _PlainLines:
    def __init__(self, lists_stages: bool) -> None:
        self._lists_stages = lists_stages
        self._last_line_at: dict[str, float] = {}

    def tell(self, event: Event) -> None:
        is_update = event.state == "running" and event.detail
        now = time.monotonic()
        pause = _SECONDS_BETWEEN_LINES * (1 if self._lists_stages else 4)
        if not is_update or now - self._last_line_at[event.job] > pause:
            self._last_line_at[event.job] = now
            if (
                self._lists_stages
                or is_update
                or event.state == "note"
                or event.title.startswith("installing")
            ):
                click.echo(_line(event), err=True)


class _LiveDisplay:
    def __init__(self, lists_stages: bool) -> None:
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

        self.progress = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=4,
        )
        self._tasks: dict[tuple[int, str], TaskID] = {}
        self._lists_stages = lists_stages
        self._status = self.progress.add_task("", total=None, visible=False)

    def tell(self, event: Event) -> None:
        key = (threading.get_ident(), event.title)
        if event.state == "note":
            self.progress.console.out(event.title, style="dim", highlight=False)
            status = f"{event.job}: {event.detail}"
            self.progress.update(self._status, description=status, visible=bool(event.detail))
        elif event.state != "running":
            if key in self._tasks:
                self.progress.remove_task(self._tasks.pop(key))
            style = "yellow" if event.state == "stopped" else "dim"
            if self._lists_stages:
                self.progress.console.out(_line(event), style=style, highlight=False)
        elif key in self._tasks:
            self.progress.update(self._tasks[key], description=_line(event))
        else:
            self._tasks[key] = self.progress.add_task(_line(event), total=None)
