"""The interface of a strategy."""

from abc import ABC, abstractmethod

from athena.search.search import Search
from athena.search.trial import Candidate, Progress, Trial


class Strategy(ABC):
    """Chooses the trials of one search. Its methods are never called at the same time."""

    def __init__(self, search: Search) -> None:
        self.search = search

    @abstractmethod
    def ask(self) -> Candidate | None:
        """The next run. None waits for a running trial, and ends the search if there is none."""

    def tell(self, trial: Trial) -> None:  # noqa: B027 (a strategy may read `search.trials`)
        """Called once for each candidate that was asked: at once and free, if it is a repeat."""

    def review(self, candidate: Candidate, progress: Progress) -> str | None:
        """A reason to drop a running trial, or None to let it go on."""
        return None
