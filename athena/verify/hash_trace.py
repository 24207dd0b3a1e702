"""Reads the driver's trace: which digest came back for which message, and when."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

from athena.model.errors import WrongAnswer
from athena.verify.hash_bus import HashBus
from athena.verify.hash_plan import Message

PATIENCE_CYCLES = 200_000
_FAULTS = {
    "stuck": f"the core neither took nor gave a word for {PATIENCE_CYCLES:,} cycles",
    "unstable": "the core changed or withdrew its output while out_ready was low",
    "unasked": "the core raised out_valid when no digest was due",
    "endless": "the core sends digest words without ever raising out_last",
}


@dataclass(frozen=True)
class Answer:
    message: Message
    cycles: int  # from the offer of its first word to the last word of its digest
    busy_cycles: int


def check_trace(trace: str, messages: Sequence[Message], bus: HashBus) -> list[Answer]:
    """The answer to each message. The first wrong digest or breach of protocol raises."""
    unsent = deque(messages)
    in_flight: dict[int, deque[tuple[Message, int, int]]] = defaultdict(deque)
    digests: dict[int, bytes] = defaultdict(bytes)
    answers = []
    cause = "the simulation ended early; does the HDL call $finish or $stop?"
    for line in trace.splitlines():
        kind, *fields = line.split()
        if kind == "offer":
            message = unsent.popleft()
            in_flight[message.stream].append((message, int(fields[0]), int(fields[1])))
        elif kind == "word":
            cycle, busy, stream, is_last = map(int, fields[:4])
            if not in_flight[stream]:
                cause = f"the core sent a digest on stream {stream}, where none was due"
                break
            digests[stream] += bus.in_order(bytes.fromhex(fields[4]))
            if is_last:
                message, offered, busy_before = in_flight[stream].popleft()
                _check_digest(message, digests.pop(stream), bus)
                answers.append(Answer(message, cycle - offered, busy - busy_before))
        elif kind == "done":
            return answers
        else:
            cause = _FAULTS[kind]
    waiting = sorted((queue[0] for queue in in_flight.values() if queue), key=lambda m: m[1])
    if waiting:
        raise WrongAnswer(f"{cause}, at {waiting[0][0].describe()}.")
    raise WrongAnswer(f"{cause}, after {answers[-1].message.describe() if answers else 'reset'}.")


def _check_digest(message: Message, received: bytes, bus: HashBus) -> None:
    if message.vector is None:
        return
    expected = message.vector.digest
    spare = len(received) - len(expected)
    if 0 < spare < bus.width("out_data") // 8:  # the last word is not full
        received = received[:-spare]
    if received != expected:
        raise WrongAnswer(
            f"{message.vector.place}: wrong digest for vector '{message.vector.name}', "
            f"{message.pace.value}: expected {expected.hex()}, got {received.hex()[:256]}."
        )
