"""Turns a tool's complaint about the HDL into a message in the user's own terms."""

import re
from dataclasses import dataclass

from athena.locations import shown
from athena.model.core import Core

_FILE_LINE = r"(?P<file>[\w./-]+):(?P<line>\d+)[\d.:-]*"
_FORMS = (
    re.compile(rf"(?m)^{_FILE_LINE}: (?:ERROR|error): ?(?P<text>.*)"),
    re.compile(rf"(?m)^%Error[\w-]*: {_FILE_LINE}: (?P<text>.*)"),
    re.compile(r"(?m)^(?:ERROR|error|%Error[\w-]*): (?P<text>.*)"),
)


@dataclass(frozen=True)
class Complaint:
    text: str
    file: str | None = None
    line: int | None = None


def first_complaint(log: str) -> Complaint | None:
    found = [match for form in _FORMS if (match := form.search(log))]
    if not found:
        return None
    fields = min(found, key=lambda match: match.start()).groupdict()
    text = re.sub(r"(?<!')`\\?([^`']*)['`]", r"'\1'", fields["text"].strip()[:400])
    text = re.sub(r"\s*\[-W[\w=-]+\]$", "", text).rstrip(".!")
    return Complaint(text, fields.get("file"), int(fields["line"]) if "line" in fields else None)


def place_in_sources(core: Core, file: str | None, line: int | None) -> str | None:
    """The user's file and line for a place in the snapshot."""
    for source in core.files:
        if file and file.removeprefix("./") == source.name:
            return f"{shown(source.origin)}:{line}" if line else shown(source.origin)
    return None


def place_of_attribute(core: Core, src: str, name: str = "") -> str:
    """The place that a `src` attribute gives, else where `name` is declared, else the top's key."""
    matches = re.finditer(_FILE_LINE, src)
    places = (place_in_sources(core, match["file"], int(match["line"])) for match in matches)
    declaration = rf"\b{re.escape(name.rpartition('.')[2])}\b[\w\s,]*:(?!=)"
    return (
        next(filter(None, places), None)
        or (name and place_of_text(core, declaration))
        or core.places.of("top")
    )


def place_of_text(core: Core, pattern: str) -> str | None:
    """The first line of code that matches, for a tool that names a thing but not its place."""
    for source in core.hdl.sources + core.hdl.includes:
        comment, flags = ("--", re.IGNORECASE) if source.is_vhdl else ("//", re.NOFLAG)
        for number, line in enumerate(source.text.split("\n"), 1):
            if re.search(pattern, line.partition(comment)[0], flags):
                return place_in_sources(core, source.name, number)
    return None
