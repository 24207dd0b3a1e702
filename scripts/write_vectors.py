#!/usr/bin/env python3
"""Writes the bundled designs' known answers, with digests from Python's hashlib."""

import hashlib
from pathlib import Path

DESIGNS = Path(__file__).parent.parent / "designs"
FILES = {"sha256": "sha256/sha256.rsp", "sha3_256": "keccak/sha3_256.rsp"}


def message_lengths(block_bytes: int) -> list[int]:
    """Every position in a word, and both sides of each boundary at which padding changes."""
    near_ends = (
        blocks * block_bytes + offset
        for blocks, offsets in ((1, range(-18, 10)), (2, (-9, -8, -1, 0, 1)), (3, (0,)))
        for offset in offsets
    )
    return [*range(19), *near_ends, 1027]


def rsp_text(algorithm: str) -> str:
    blank = hashlib.new(algorithm)
    lines = [
        f"# {algorithm}, written by scripts/write_vectors.py",
        "",
        f"[L = {blank.digest_size}]",
    ]
    for length in message_lengths(blank.block_size):
        message = hashlib.shake_128(f"athena {length}".encode()).digest(length)
        digest = hashlib.new(algorithm, message).hexdigest()
        lines += ["", f"Len = {8 * length}", f"Msg = {message.hex() or '00'}", f"MD = {digest}"]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    for name, file in FILES.items():
        (DESIGNS / file).write_text(rsp_text(name))
