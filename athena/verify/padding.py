"""Pads messages, for a core that takes only whole blocks."""

# The bits that follow the message: a suffix that tells the functions apart, then a 1.
_SPONGE_MARKERS = {"keccak": 0x01, "sha3": 0x06, "shake": 0x1F}


def pad(message: bytes, rule: str, block_bits: int) -> bytes:
    block_bytes = block_bits // 8
    if rule in _SPONGE_MARKERS:
        padding = bytearray(block_bytes - len(message) % block_bytes)
        padding[0] |= _SPONGE_MARKERS[rule]
        padding[-1] |= 0x80
        return message + padding
    length_bytes = 16 if block_bits == 1024 else 8
    length = (8 * len(message)).to_bytes(length_bytes, "little" if rule == "md5" else "big")
    return message + b"\x80" + bytes(-(len(message) + 1 + length_bytes) % block_bytes) + length
