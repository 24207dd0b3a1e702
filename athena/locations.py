"""Where Athena finds its data and keeps its files."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent


def bundled_root() -> Path:
    """The folder that holds designs/, flows/ and configs/, in a wheel or in a checkout."""
    in_wheel = _PACKAGE / "bundled"
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent


def search_path(*parts: str) -> list[Path]:
    """The user's folders from ATHENA_PATH, then the bundled one."""
    entries = os.environ.get("ATHENA_PATH", "").split(os.pathsep)
    roots = [*(Path(entry).expanduser() for entry in entries if entry), bundled_root()]
    return [root.joinpath(*parts) for root in roots]


def database_location(chosen: str | os.PathLike[str] | None = None) -> str:
    return os.fspath(chosen or os.environ.get("ATHENA_DB") or "results/athena.db")


def work_folder() -> Path:
    return Path(os.environ.get("ATHENA_WORK") or "results/work").expanduser().absolute()


def tools_folder() -> Path:
    if chosen := os.environ.get("ATHENA_TOOLS_DIR"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("athena") / "tools"


def shown(path: Path) -> str:
    """A path for messages: relative if it lies under the current folder."""
    absolute = Path(os.path.normpath(path.absolute()))
    here = Path.cwd()
    return str(absolute.relative_to(here) if absolute.is_relative_to(here) else absolute)
