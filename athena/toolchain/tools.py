"""Chooses each tool: the user's own build if one is named, else the pinned one."""

import hashlib
import os
import re
import shutil
import threading
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from athena.model.errors import AthenaError, InputError, RunFailure, ToolUnavailable
from athena.toolchain.debian import debian_tool
from athena.toolchain.ghdl import ghdl_tool
from athena.toolchain.locks import locked
from athena.toolchain.pin import Pin
from athena.toolchain.process import Limits, capture
from athena.toolchain.wheels import wheel_tool

COMPILER = "cxx"
_PROBE_LIMITS = Limits(seconds=300)
_OLDEST = {"yosys": (0, 60), "verilator": (5, 48), "nextpnr": (0, 7), "ghdl": (6, 0)}
_FAULT_OF_OLD = {"ghdl": "is known to write wrong Verilog without a warning"}


@dataclass(frozen=True)
class Tool:
    name: str
    version: str  # enters cache keys and ids, so it tells apart any two builds
    command: tuple[str, ...]
    pins: tuple[Pin, ...] = ()  # none for the user's own build

    @property
    def is_pinned(self) -> bool:
        return bool(self.pins)

    @property
    def is_installed(self) -> bool:
        return not self.is_pinned or self._ready_mark.exists()

    def install(self, cancel: threading.Event | None = None) -> None:
        if self.is_installed:
            return
        for pin in self.pins:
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
        own, *shared = self.pins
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
    if (pinned := wheel_tool(name) or ghdl_tool(name) or debian_tool(name)) is None:
        raise AthenaError(f"{name} has no pinned build. Name your own in {variable}.")
    pins, command = pinned
    return Tool(name, pins[0].version, command, pins)


def find_abc() -> Tool:
    """The ABC that comes with Yosys, and so shares its version."""
    yosys = find_tool("yosys")
    if yosys.is_pinned:
        return replace(yosys, command=(str(yosys.pins[0].folder / "pyosys" / "yosys-abc"),))
    beside = str(Path(yosys.command[0]).resolve().parent)
    if path := shutil.which("yosys-abc", path=beside) or shutil.which("yosys-abc"):
        return replace(yosys, command=(path,))
    raise RunFailure(f"there is no yosys-abc beside {yosys.command[0]}, or on the PATH.")


def _own_build(name: str, path: Path) -> Tool:
    return _identify(name, path, path.stat().st_mtime_ns)


@cache
def _identify(name: str, path: Path, _modified: int) -> Tool:
    line = _version_line(name, (str(path),))
    oldest = _OLDEST.get(name.split("-")[0], (0, 0))
    release = re.search(r"(?:Yosys |Verilator |GHDL |Version |nextpnr-)(\d+)\.(\d+)", line)
    # A GHDL that does not tell its version might be any.
    if (int(release[1]), int(release[2])) < oldest if release else name == "ghdl":
        raise InputError(
            f"{variable_for(name)}: {line} {_FAULT_OF_OLD.get(name, 'is too old')}; "
            f"{oldest[0]}.{oldest[1]} or later is needed. Unset the variable for the pinned build."
        )
    # A patched build can print the same version as the one that it came from.
    with path.open("rb") as program:
        content = hashlib.file_digest(program, "sha256").hexdigest()[:12]
    return Tool(name, f"{line} (sha256 {content})", (str(path),))


def _version_line(name: str, command: tuple[str, ...]) -> str:
    outcome, output = capture([*command, "-V" if name == "yosys" else "--version"], _PROBE_LIMITS)
    lines = [line.strip() for line in output.splitlines() if re.search(r"\d", line)]
    lines = [line for line in lines if not line.startswith("Preparing to run")]
    if not outcome.succeeded or not lines:
        said = "".join(output.strip().splitlines()[-1:])[:300] or "it printed nothing"
        raise ToolUnavailable(
            f"{name} does not start and print its version: {said}. "
            f"Name a working build in {variable_for(name)}; 'athena doctor' shows more."
        )
    # nextpnr and compilers begin with the name that they were called by, which may be a path.
    return re.sub(
        r'^".*" -- Next Generation Place and Route \((.*)\)|^\S*\+\+\S* ', r"\1", lines[0]
    )
