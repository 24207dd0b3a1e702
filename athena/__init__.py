"""Benchmarks hardware designs with open tools. The names in `__all__` are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from athena.api import Database, load_design, optimize, run, targets
    from athena.model.errors import AthenaError, InputError

__version__ = "0.1.0"
__all__ = ["AthenaError", "Database", "InputError", "load_design", "optimize", "run", "targets"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line starts at once.
    if name not in __all__:
        raise AttributeError(f"module 'athena' has no attribute {name!r}")
    return getattr(import_module("athena.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
