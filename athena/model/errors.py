"""The errors that Athena reports as messages, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class AthenaError(Exception):
    """Something could not be done. The message says why, and how to mend it."""

    exit_status = 1


class InputError(AthenaError):
    """The user's file or argument is wrong."""

    exit_status = 2


class ToolUnavailable(AthenaError):
    """A tool cannot be installed or started here."""


class RunFailure(AthenaError):
    """A core failed a check, or a tool failed on it. This is stored as a result."""


class WrongAnswer(RunFailure):
    """A check ran, and the core did not do what it should."""


class StageTimeout(RunFailure):
    """A tool passed its time limit."""


class Pruned(RunFailure):
    """A search gave up on a trial before its end."""


class Cancelled(BaseException):
    """The user stopped the command. Ends a worker thread as KeyboardInterrupt ends the main one."""


def suggest(wrong: str, choices: Iterable[str], noun: str = "choices") -> str:
    """A sentence that names the nearest choice, or else all of them."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(wrong.casefold(), by_folded, n=1, cutoff=0.7):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    if not by_folded:
        return f"There are no {noun}."
    return f"The {noun} are: {list_some(by_folded.values(), limit=30)}."


def list_some(names: Iterable[str], limit: int = 6) -> str:
    listed = list(names)
    rest = f" and {len(listed) - limit} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + rest
