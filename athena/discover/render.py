"""Writes entries as commented YAML, in which a user's text stays text."""

import glob
import json
import os
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from athena import locations
from athena.discover.notes import Entry, printable
from athena.model.errors import InputError

# The loader refuses control characters in a path, and reads a backslash as a slash.
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f\\\ud800-\udfff]")
_PLAIN = re.compile(r"(?:\.\.?/)*[A-Za-z_][\w./+-]*|\.\.(?:/\.\.)*", re.ASCII)
_YAML_WORDS = ("true", "false", "null", "yes", "no", "on", "off", "y", "n")


@dataclass(frozen=True)
class SourceFile:
    path: Path
    library: str


def render(entries: Sequence[Entry], variants: Mapping[str, Sequence[Entry]], folder: Path) -> str:
    schema = locations.bundled_root().absolute() / "configs" / "descriptor.schema.json"
    lines = [f"# yaml-language-server: $schema={schema.as_uri()}"]
    for entry in entries:
        block = list(_entry(entry, folder, ""))
        lines += [""] * bool(block and (entry.notes or lines[-1].startswith(("#", " ")))) + block
    lines += ["", "variants:"] * bool(variants)
    for name, own in variants.items():
        lines.append(f"  {_quoted(name)}:")
        lines += [line for entry in own for line in _entry(entry, folder, "    ")]
    return "\n".join(lines) + "\n"


def relative(path: Path, folder: Path) -> str:
    try:
        text = Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()
    # The loader would expand the one, and strip the other.
    return f"./{text}" if text[0] == "~" or text[0].isspace() else text


def _entry(entry: Entry, folder: Path, indent: str) -> Iterator[str]:
    for note in entry.notes:
        lines = textwrap.wrap(
            str(note), 96 - len(indent), break_long_words=False, break_on_hyphens=False
        )
        yield from (f"{indent}# {line}" for line in lines)
    if entry.value is not None:
        prefix = indent + "# " * (not entry.is_on)
        yield from (prefix + line for line in _block(entry.key, entry.value, folder))


def _block(key: str, value: object, folder: Path) -> Iterator[str]:
    if isinstance(value, list):
        yield f"{_quoted(key)}:"
        yield from (f"  - {_inline(item, folder)}" for item in value)
    elif isinstance(value, dict) and key != "reset":
        yield f"{_quoted(key)}:"
        for name, item in value.items():
            yield from (f"  {line}" for line in _block(name, item, folder))
    else:
        yield f"{_quoted(key)}: {_inline(value, folder)}"


def _inline(value: object, folder: Path) -> str:
    if isinstance(value, SourceFile):
        file = _pattern(value.path, folder)
        value = file if value.library == "work" else {"file": file, "library": value.library}
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_inline(v, folder)}" for key, v in value.items()) + "}"
    if isinstance(value, Path):
        value = relative(value, folder)
    return _quoted(value) if isinstance(value, str) else json.dumps(value)


def _pattern(path: Path, folder: Path) -> str:
    """A glob that matches this file alone."""
    exact = glob.escape(relative(path, folder))
    pattern = _UNWRITABLE.sub("?", exact)
    if pattern != exact and len(glob.glob(pattern, root_dir=folder)) != 1:  # noqa: PTH207
        raise InputError(
            f"{printable(locations.shown(path))}: a descriptor cannot spell this name. "
            "Rename it without backslashes and control characters."
        )
    return pattern


def _quoted(text: str) -> str:
    if _PLAIN.fullmatch(text) and text.lower() not in _YAML_WORDS:
        return text
    return '"' + "".join(map(_escaped, text)) + '"'


def _escaped(character: str) -> str:
    if character.isprintable():
        return "\\" * (character in '"\\') + character
    return f"\\u{ord(character):04x}" if ord(character) < 2**16 else f"\\U{ord(character):08x}"
