"""Reads text files however an editor saved them."""

import codecs
import re
from pathlib import Path

from athena.locations import shown
from athena.model.errors import InputError

# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot be read: {error.strerror}.") from None


def read_text(path: Path) -> str:
    text = decode(read_bytes(path))
    if text is None:
        raise InputError(f"{shown(path)}: this is not a text file. Save it as plain UTF-8 text.")
    return text


def decode(content: bytes) -> str | None:
    """Text with \\n line ends and no byte-order mark, or None for a binary file."""
    for encoding in _likely_encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        # Files joined by `cat` have marks inside, and DOS tools end a file with Ctrl-Z.
        text = re.sub(r"\r*\n|\r", "\n", text.replace("\ufeff", "")).rstrip("\x1a")
        return None if "\0" in text else text
    return None


def _likely_encodings(content: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return (encoding,)
    start = content[:200]
    if start[1::2].count(0) > len(start) // 4:
        return ("utf-16-le",)
    if start[0::2].count(0) > len(start) // 4:
        return ("utf-16-be",)
    return ("utf-8", "cp1252", "latin-1")
