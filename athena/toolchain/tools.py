"""Chooses each tool: the user's own build if one is named, else the pinned one."""

import hashlib
import os
import re
import shutil
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from athena.model.errors import AthenaError, InputError
from athena.toolchain import pinned
from athena.toolchain.locks import locked
from athena.toolchain.process import Limits, capture

COMPILER = "cxx"
_PROBE_LIMITS = Limits(seconds=300)
# Older releases lack commands and flags that the templates use.
_OLDEST = {"yosys": (0, 60), "verilator": (5, 0), "nextpnr": (0, 7)}


@dataclass(frozen=True)
class Tool:
    name: str
    version: str  # enters cache keys and ids, so it tells apart any two builds
    command: tuple[str, ...]
    is_pinned: bool

    @property
    def is_installed(self) -> bool:
        return not self.is_pinned or self._ready_mark.exists()

    def install(self, cancel: threading.Event | None = None) -> None:
        if self.is_installed:
            return
        for pin in pinned.pins_of(self.name):
            pin.install(cancel)
        # The first start compiles WebAssembly, into a cache that two writers would corrupt.
        with locked(self._ready_mark.with_suffix(".lock"), cancel):
            if not self.is_installed:
                self.report_version()
                self._ready_mark.touch()

    def report_version(self) -> str:
        """Starts the tool, which proves that it works here."""
        return _version_line(self.name, self.command)

    @property
    def _ready_mark(self) -> Path:
        own, *shared = pinned.pins_of(self.name)
        return own.folder / "-".join(["ready", *(pin.folder.name for pin in shared)])


def variable_for(name: str) -> str:
    return "ATHENA_" + name.upper().replace("-", "_")


def find_tool(name: str) -> Tool:
    """Installs nothing, so that a cached run needs no pinned tool at all."""
    variable = variable_for(name)
    if chosen := os.environ.get(variable):
        path = shutil.which(os.path.expanduser(chosen))  # noqa: PTH111 (never raises)
        if path is None:
            raise InputError(
                f"{variable}={chosen}: no such program. Correct it, or unset it for the default."
            )
        return _own_build(name, Path(path).absolute())
    if name == COMPILER:
        for path in filter(None, map(shutil.which, ("c++", "g++", "clang++"))):
            return _own_build(name, Path(path).absolute())
        raise AthenaError(
            "simulation needs a C++ compiler, and there is none on the PATH. Install one "
            f"(apt install g++, or dnf install gcc-c++), or name it in {variable}."
        )
    if name not in pinned.pinned_names():
        raise AthenaError(f"{name} has no pinned build. Name your own in {variable}.")
    return Tool(name, pinned.Pin(name).version, pinned.command_of(name), is_pinned=True)


def _own_build(name: str, path: Path) -> Tool:
    return _identify(name, path, path.stat().st_mtime_ns)


@cache
def _identify(name: str, path: Path, _modified: int) -> Tool:
    line = _version_line(name, (str(path),))
    oldest = _OLDEST.get(name.split("-")[0], (0, 0))
    release = re.search(r"(?:Yosys |Verilator |Version |nextpnr-)(\d+)\.(\d+)", line)
    if release and (int(release[1]), int(release[2])) < oldest:
        raise InputError(
            f"{variable_for(name)}: {line} is too old; {oldest[0]}.{oldest[1]} or later is needed. "
            "Unset the variable for the pinned build."
        )
    # A patched build can print the same version as the one that it came from.
    with path.open("rb") as program:
        content = hashlib.file_digest(program, "sha256").hexdigest()[:12]
    return Tool(name, f"{line} (sha256 {content})", (str(path),), is_pinned=False)


def _version_line(name: str, command: tuple[str, ...]) -> str:
    outcome, output = capture([*command, "-V" if name == "yosys" else "--version"], _PROBE_LIMITS)
    lines = [line.strip() for line in output.splitlines() if re.search(r"\d", line)]
    lines = [line for line in lines if not line.startswith("Preparing to run")]
    if not outcome.succeeded or not lines:
        said = "".join(output.strip().splitlines()[-1:])[:300] or "it printed nothing"
        raise AthenaError(
            f"{name} does not start and print its version: {said}. "
            f"Name a working build in {variable_for(name)}; 'athena doctor' shows more."
        )
    # nextpnr and compilers begin with the name that they were called by, which may be a path.
    return re.sub(
        r'^".*" -- Next Generation Place and Route \((.*)\)|^\S*\+\+\S* ', r"\1", lines[0]
    )
