"""Content hashes, from which ids and cache keys are made."""

import hashlib
import json


def digest_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest_value(value: object) -> str:
    """A hash of JSON-like data that ignores the order of keys."""
    return digest_bytes(json.dumps(value, sort_keys=True, separators=(",", ":")).encode())


def short_id(value: object) -> str:
    return digest_value(value)[:16]
