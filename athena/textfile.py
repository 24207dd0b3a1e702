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
MAX_FILE_BYTES = 64 * 2**20


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{shown(path)}: cannot be read: {cause}.") from None
    if len(content) > limit:
        raise InputError(
            f"{shown(path)}: larger than {limit // 1024:,} kB, the limit for such a file. "
            "Is it the right one?"
        )
    return content


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    text = decode(read_bytes(path, limit))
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
