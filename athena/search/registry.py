"""Finds a strategy by its name: a built-in one, or a user's."""

import sys
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from athena import locations
from athena.model.errors import InputError, suggest
from athena.search.strategy import Strategy

ENTRY_POINTS = "athena.strategies"
_BUILT_IN = {
    "default": "athena.search.guided:Guided",
    "gmu1": "athena.search.gmu1:Gmu1",
    "gmu1-seeds": "athena.search.gmu1:Gmu1Seeds",
    "exhaustive": "athena.search.plain:Exhaustive",
    "random": "athena.search.plain:Random",
}


def find_strategy(name: str | type[Strategy]) -> type[Strategy]:
    """`name` is built in, an entry point's, or of the form FILE.py:CLASS or MODULE:CLASS."""
    if isinstance(name, type) and issubclass(name, Strategy):
        return name
    if not isinstance(name, str):
        raise InputError("a strategy is a name, or a class derived from athena.plugins.Strategy.")
    location = _BUILT_IN.get(name.lower(), name)
    if ":" not in location:
        installed = {entry.name: entry.value for entry in entry_points(group=ENTRY_POINTS)}
        if name not in installed:
            mend = suggest(name, [*_BUILT_IN, *installed], "strategies")
            raise InputError(f"unknown strategy '{name}'. {mend} Your own is FILE.py:CLASS.")
        location = installed[name]
    source, _, class_name = location.rpartition(":")
    try:
        module = _run_file(Path(source)) if source.endswith(".py") else import_module(source)
    except Exception as error:
        raise InputError(f"--strategy {name}: {describe_fault(error)}") from None
    found = getattr(module, class_name, None)
    if not (isinstance(found, type) and issubclass(found, Strategy)):
        raise InputError(
            f"--strategy {name}: {source} has no class '{class_name}' that derives from "
            "athena.plugins.Strategy."
        )
    return found


def describe_fault(error: Exception) -> str:
    """An exception from a user's code, with the last line of theirs that it passed."""
    place, frame = "", error.__traceback__
    while frame:
        file = Path(frame.tb_frame.f_code.co_filename)
        is_ours = file.is_relative_to(Path(__file__).parents[1])
        if file.is_file() and not is_ours and not file.is_relative_to(sys.base_prefix):
            place = (
                place
                if "site-packages" in file.parts and place
                else f"{locations.shown(file)}:{frame.tb_lineno}: "
            )
        frame = frame.tb_next
    return f"{place}{type(error).__name__}: {error}"


def _run_file(path: Path) -> ModuleType:
    spec = spec_from_file_location(f"athena_strategy_{path.stem}", path.expanduser())
    assert spec and spec.loader
    sys.modules[spec.name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
