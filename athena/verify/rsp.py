"""Reads the known answers of a hash function from a NIST .rsp file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from athena.locations import shown
from athena.model.errors import InputError
from athena.textfile import read_text

_FIELD = re.compile(r"([A-Za-z]\w*)\s*=\s*(.*)")
_HEX = re.compile(r"[0-9A-Fa-f\s]+")
_KEYS = {"len": "Len", "msg": "Msg", "md": "MD"}


@dataclass(frozen=True)
class HashVector:
    message: bytes
    digest: bytes
    place: str

    @property
    def name(self) -> str:
        return f"Len = {8 * len(self.message)}"


@dataclass(frozen=True)
class VectorFile:
    name: str
    text: str
    vectors: tuple[HashVector, ...]
    skipped: int  # messages that end inside a byte, which the interface cannot carry


@dataclass
class _Field:
    value: str
    place: str


def read_rsp(path: Path) -> VectorFile:
    return parse_rsp(read_text(path), shown(path))


def parse_rsp(text: str, name: str) -> VectorFile:
    parsed = [_vector(record) for record in _records(text, name)]
    vectors = tuple(filter(None, parsed))
    if not vectors:
        raise InputError(
            f"{name}:1: no vectors of whole bytes. Each needs the lines Len =, Msg = and MD =."
        )
    for vector in vectors:
        if len(vector.digest) != len(vectors[0].digest):
            raise InputError(
                f"{vector.place}: this MD has {len(vector.digest)} bytes, but the first has "
                f"{len(vectors[0].digest)}. Was the file cut short?"
            )
    return VectorFile(name, text, vectors, len(parsed) - len(vectors))


def _records(text: str, name: str) -> Iterator[dict[str, _Field]]:
    record: dict[str, _Field] = {}
    continued: _Field | None = None
    for number, raw in enumerate(text.split("\n"), 1):
        line = re.sub(r"#.*|//.*|\u200b", "", raw).strip()
        place = f"{name}:{number}"
        if not line or re.fullmatch(r"\[.*\]", line):
            continued = None
        elif field := _FIELD.fullmatch(line):
            key = _KEYS.get(field[1].lower())
            if key is None and field[1].lower() != "count":
                raise InputError(
                    f"{place}: '{field[1]}' is not a field of a hash vector. Use a file with Len, "
                    "Msg and MD, such as NIST's ShortMsg or LongMsg, and not a Monte Carlo file."
                )
            if key in record:
                yield record
                record = {}
            continued = _Field(field[2], place)
            if key:
                record[key] = continued
        elif continued and _HEX.fullmatch(line):  # an editor wrapped a long value
            continued.value += line
        else:
            raise InputError(
                f"{place}: expected 'Name = value', but found {line[:40]!r}. "
                "Begin a comment with #."
            )
    if record:
        yield record


def _vector(record: dict[str, _Field]) -> HashVector | None:
    place = next(iter(record.values())).place
    for key in ("Msg", "MD"):
        if key not in record:
            raise InputError(f"{place}: this vector has no {key} line. Add it, or remove the rest.")
    message, digest = _bytes("Msg", record["Msg"]), _bytes("MD", record["MD"])
    if not digest:
        raise InputError(f"{record['MD'].place}: MD is empty. Give the digest in hexadecimal.")
    if "Len" not in record:
        if message == b"\0":
            raise InputError(f"{place}: Msg = 00 may be one byte or none. Add Len = 8 or Len = 0.")
        return HashVector(message, digest, place)

    length = record["Len"]
    if not re.fullmatch(r"[0-9]{1,15}", length.value):
        raise InputError(f"{length.place}: Len must be a count of bits, not {length.value[:40]!r}.")
    bits = int(length.value)
    if bits == 0 and message == b"\0":  # NIST's placeholder
        message = b""
    if len(message) != (bits + 7) // 8:
        raise InputError(
            f"{length.place}: Len is {bits} bits, but Msg has {8 * len(message)}. "
            "Len counts bits, not bytes."
        )
    return None if bits % 8 else HashVector(message, digest, place)


def _bytes(key: str, field: _Field) -> bytes:
    digits = re.sub(r"^0[xX]|\s", "", field.value)
    try:
        return bytes.fromhex(digits)
    except ValueError:
        stray = re.search(r"[^0-9A-Fa-f]", digits)
        cause = f"holds {stray[0]!r}" if stray else "has an odd number of digits"
        raise InputError(f"{field.place}: {key} {cause}. Give two hex digits a byte.") from None
