"""What init tells the user, on the terminal and again as comments in the descriptor."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Note:
    text: str
    needs_action: bool = False

    def __str__(self) -> str:
        return printable(f"TODO: {self.text}" if self.needs_action else self.text)


@dataclass
class Entry:
    """One key of the descriptor. Without a value, only its notes are written."""

    key: str
    value: object = None
    notes: list[Note] = field(default_factory=list)
    is_on: bool = True  # else it is written as a comment


def todo(text: str) -> Note:
    return Note(text, needs_action=True)


def printable(text: str) -> str:
    """Keeps a user's text on its line, and its control characters off the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
