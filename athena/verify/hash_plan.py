"""Decides which messages the driver sends, and how, and writes them as its stimulus."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from athena.verify import cycles
from athena.verify.hash_bus import HashBus
from athena.verify.padding import pad
from athena.verify.rsp import HashVector


class Pace(Enum):
    ALONE = "on its own"
    BACK_TO_BACK = "sent right behind another message"
    STALLED = "under random stalls"


@dataclass(frozen=True)
class Message:
    data: bytes
    pace: Pace
    stream: int = 0
    vector: HashVector | None = None  # None: sent only to be timed

    def describe(self) -> str:
        if self.vector is None:
            return f"a timing message of {len(self.data)} bytes"
        return f"vector '{self.vector.name}' ({self.vector.place}), {self.pace.value}"


def plan_messages(vectors: Sequence[HashVector], block_bits: int, bus: HashBus) -> list[Message]:
    checks = [
        Message(vector.message, pace, index % bus.streams, vector)
        for pace in Pace
        for index, vector in enumerate(vectors)
    ]
    block_lengths = (cycles.message_bytes(count, block_bits) for count in cycles.BLOCK_COUNTS)
    # The first message only brings the core to the state in which every other one finds it.
    lengths = [1, *dict.fromkeys([*block_lengths, *cycles.SHORT_MESSAGE_BYTES])]
    filler = random.Random(0)
    return [*checks, *(Message(filler.randbytes(length), Pace.ALONE) for length in lengths)]


def stimulus(messages: Sequence[Message], bus: HashBus, block_bits: int) -> bytes:
    noise = random.Random(1)
    lines = (line for message in messages for line in _words(message, bus, block_bits, noise))
    return "".join(lines).encode()


def _words(message: Message, bus: HashBus, block_bits: int, noise: random.Random) -> Iterator[str]:
    word_bytes = bus.width("in_data") // 8
    data = pad(message.data, bus.padding, block_bits) if bus.padding else message.data
    starts = range(0, max(len(data), 1), word_bytes)
    # A core whose output cannot wait is not expected to hold two messages.
    waits = message.pace is Pace.ALONE or not bus.has("out_ready")
    stalled = message.pace is Pace.STALLED
    for start in starts:
        chunk = data[start : start + word_bytes]
        is_first = start == 0
        fields = (
            is_first,
            is_first and waits,
            stalled and bus.has("out_ready"),
            _gap(noise) if stalled else 0,
            message.stream,
            start == starts[-1],
            len(chunk),
            len(data),
        )
        # A core must ignore the bytes past the end.
        word = bus.in_order(chunk + noise.randbytes(word_bytes - len(chunk)))
        yield f"{' '.join(str(int(field)) for field in fields)} {word.hex()}\n"


def _gap(noise: random.Random) -> int:
    """Mostly short, but now and then long enough to run a block buffer dry."""
    draw = noise.random()
    return 0 if draw < 0.5 else int(noise.random() * (150 if draw > 0.96 else 4))
