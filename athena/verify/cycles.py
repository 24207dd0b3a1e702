"""Derives cycles per block, and the fixed cost of a message, from timed messages."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise

# Twelve steps, so that a cost that repeats every 2, 3, 4 or 6 blocks is seen whole, and twice.
# The early blocks are left out because they may find a buffer empty.
_STEADY = range(4, 17)
# Far enough out that a block size which is wrong by one byte has slipped by a whole block.
_FAR = 256
BLOCK_COUNTS = (1, *_STEADY, _FAR)
SHORT_MESSAGE_BYTES = (16, 64, 1536)


def message_bytes(blocks: int, block_bits: int) -> int:
    """A length that takes this many blocks. The last is half full, to leave room for padding."""
    block_bytes = block_bits // 8
    return blocks * block_bytes - (block_bytes + 1) // 2


def fit(cycles_by_blocks: Mapping[int, int]) -> tuple[Fraction, Fraction] | None:
    """The slope and the intercept, or None if the counts do not lie on a line."""
    first, last = _STEADY[0], _STEADY[-1]
    steps = [cycles_by_blocks[b] - cycles_by_blocks[a] for a, b in pairwise(_STEADY)]
    slope = Fraction(sum(steps), len(steps))
    repeats = any(steps[period:] == steps[:-period] for period in (4, 6))
    reaches_far = cycles_by_blocks[_FAR] - cycles_by_blocks[last] == slope * (_FAR - last)
    if slope <= 0 or not repeats or not reaches_far:
        return None
    return slope, cycles_by_blocks[first] - slope * first
