"""Locks between threads and processes that share a folder."""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from athena.model.errors import Cancelled


@contextmanager
def locked(path: Path, cancel: threading.Event | None = None) -> Iterator[None]:
    """The system frees the lock when its holder dies, so none is ever stale."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as handle:
        while True:
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if cancel and cancel.is_set():
                    raise Cancelled from None
                time.sleep(0.05)
        yield
