"""The little that must be known of VHDL text before GHDL reads it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

SUFFIXES = (".vhd", ".vhdl")
_COMMENT = r"--[^\n]*|/\*.*?(?:\*/|\Z)"
# After a name, a tick begins an attribute or a qualified expression, and not a character.
_CHARACTER = r"(?<![\w)])'[^\n]'"
_STRING = r'(?P<base>(?<!\w)\d*[us]?[boxd])?"(?P<text>(?:""|[^"\n])*)"'
_TOKENS = re.compile(rf"{_COMMENT}|{_CHARACTER}|{_STRING}", re.DOTALL | re.IGNORECASE)
_UNIT = re.compile(
    r"\b(?P<kind>entity|package|context|architecture|configuration)\s+(?P<name>\w+)\s+"
    r"(?:of\s+(?P<entity>\w+)\s+)?is\b",
    re.IGNORECASE,
)
_ELEMENT = re.compile(
    r"\s*(?:(?:constant|signal)\s+)?(?P<names>\w[\w\s,]*):\s*"
    r"(?:(?P<mode>inout|in|out|buffer)\b)?(?P<type>.*?)(?::=(?P<default>.*))?",
    re.DOTALL | re.IGNORECASE,
)


@dataclass(frozen=True)
class Unit:
    kind: str
    name: str  # as it is written; VHDL ignores letter case
    entity: str | None  # of an architecture or a configuration
    line: int


@dataclass(frozen=True)
class Element:
    """A generic or a port."""

    name: str
    mode: str
    type: str
    default: str | None


@dataclass(frozen=True)
class Entity:
    name: str
    generics: tuple[Element, ...]
    ports: tuple[Element, ...]


def code_only(text: str) -> str:
    """The text without comments, strings and characters, with its lines where they were."""
    return _TOKENS.sub(lambda token: " " + "\n" * token[0].count("\n"), text)


def replace_strings(text: str, replace: Callable[[str], str]) -> str:
    def replace_token(token: re.Match[str]) -> str:
        if token["text"] is None or token["base"]:
            return token[0]
        return '"' + replace(token["text"].replace('""', '"')).replace('"', '""') + '"'

    return _TOKENS.sub(replace_token, text)


def without_comments(text: str) -> str:
    """The text with its strings and characters, and with its lines where they were."""
    return _TOKENS.sub(
        lambda token: " " + "\n" * token[0].count("\n") if token[0][0] in "-/" else token[0], text
    )


def strings(text: str) -> list[str]:
    tokens = (t for t in _TOKENS.finditer(text) if t["text"] is not None and not t["base"])
    return [token["text"].replace('""', '"') for token in tokens]


def units(text: str) -> list[Unit]:
    code = code_only(text)
    return [
        Unit(
            unit["kind"].lower(),
            unit["name"],
            unit["entity"],
            code.count("\n", 0, unit.start()) + 1,
        )
        for unit in _UNIT.finditer(code)
    ]


def entities(text: str) -> list[Entity]:
    code, found = code_only(text), []
    for unit in _UNIT.finditer(code):
        if unit["kind"].lower() == "entity":
            generics, position = _interface_list("generic", code, unit.end())
            found.append(Entity(unit["name"], generics, _interface_list("port", code, position)[0]))
    return found


def instantiated(text: str) -> list[str]:
    """The names of the entities, components and configurations that the text instantiates."""
    instance = (
        r"\w\s*:\s*(?:(?:entity|configuration)\s+(?:\w+\s*\.\s*)?(\w+)|component\s+(\w+)"
        r"|(?:\w+\s*\.\s*)*(\w+)\s+(?:generic|port)\s+map\b)|\buse\s+entity\s+(?:\w+\.)?(\w+)"
    )
    names = ("".join(groups) for groups in re.findall(instance, code_only(text), re.IGNORECASE))
    return list(dict.fromkeys(name for name in names if name.lower() != "is"))


def _interface_list(keyword: str, code: str, position: int) -> tuple[tuple[Element, ...], int]:
    """The list that begins at `position`, if one does, and where it ends."""
    opening = re.compile(rf"\s*;?\s*{keyword}\s*\(", re.IGNORECASE).match(code, position)
    if opening is None:
        return (), position
    elements: list[Element] = []
    depth, start = 1, opening.end()
    for mark in re.compile(r"[();]").finditer(code, start):
        depth += {"(": 1, ")": -1, ";": 0}[mark[0]]
        if depth == 0 or (depth == 1 and mark[0] == ";"):
            elements += _elements(code[start : mark.start()])
            start = mark.end()
        if depth == 0:
            break
    return tuple(elements), start


def _elements(declaration: str) -> Iterator[Element]:
    if parts := _ELEMENT.fullmatch(declaration):
        mode, default = (parts["mode"] or "in").lower(), parts["default"]
        for name in parts["names"].split(","):
            type_ = " ".join(parts["type"].split())
            yield Element(name.strip(), mode, type_, default.strip() if default else None)


def unit_spans(text: str) -> list[tuple[Unit, int, int]]:
    """Each unit with the offsets of its first word and of the end of its last `end` line."""
    code = _TOKENS.sub(lambda token: " " * len(token[0]), text)
    starts = [unit.start() for unit in _UNIT.finditer(code)]
    spans = []
    for unit, start, limit in zip(units(text), starts, [*starts[1:], len(code)], strict=False):
        span = code[start:limit]
        if body := re.search(r"(?i)\bpackage\s+body\b", span):
            span = span[: body.start()]
        ends = [end.end() for end in re.finditer(r"(?i)\bend\b[\w\s]*;", span)]
        spans.append((unit, start, start + (ends[-1] if ends else len(span))))
    return spans
