"""A stage: a function from hashed inputs to a folder of outputs."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from athena.model.digest import digest_bytes, digest_value
from athena.toolchain.tools import Tool


@dataclass(frozen=True)
class Artifact:
    """An output of one stage, as the input of another."""

    path: Path
    digest: str


@dataclass(frozen=True)
class Reading:
    """What a line of a log tells: how far the tool is, or why to stop it."""

    progress: str | None = None
    verdict: str | None = None
    estimate_mhz: float | None = None
    is_last: bool = False  # the tool has said all that counts


class Watch(Protocol):
    """Follows a tool's log. A verdict depends on the lines alone, never on time, so it repeats."""

    @property
    def identity(self) -> object: ...

    def reader(self) -> Callable[[str], Reading]: ...


@dataclass(frozen=True)
class OwnLimit:
    """A time limit that holds where it is shorter than the command's."""

    seconds: float
    advice: str


@dataclass(frozen=True, kw_only=True)
class Stage:
    name: str
    title: str
    script: str  # shell commands, in which each key of `tools` is a command
    tools: Mapping[str, Tool]
    files: Mapping[str, bytes | Artifact] = field(default_factory=dict)
    outputs: tuple[str, ...]
    watch: Watch | None = None
    own_limit: OwnLimit | None = None
    # A failure whose log matches this comes from the inputs, so it is cached like a success.
    lasting_failure: str | None = None

    @cached_property
    def key(self) -> str:
        files = {
            name: content.digest if isinstance(content, Artifact) else digest_bytes(content)
            for name, content in self.files.items()
        }
        versions = {name: tool.version for name, tool in self.tools.items()}
        return digest_value([self.script, files, versions, self.outputs])[:24]

    def runnable_script(self) -> str:
        """The script, with the places of this machine's tools, which are no part of the key."""
        lines = [
            "#!/bin/sh",
            "# Reruns this stage, in this folder.",
            "set -eu",
            'cd "$(dirname "$0")"',
            "mkdir -p tmp",
            "export TMPDIR=tmp LC_ALL=C",
            *(
                f'{name}() {{ {shlex.join(tool.command)} "$@"; }}'
                for name, tool in self.tools.items()
            ),
        ]
        return "\n".join([*lines, "", self.script.strip(), ""])


@dataclass(frozen=True, kw_only=True)
class StageRun:
    """A stage that has run, just now or earlier."""

    name: str
    key: str
    folder: Path
    ending: str
    status: int
    verdict: str | None  # why its watch rejects it
    outputs: dict[str, str]  # name -> digest
    tools: dict[str, str]
    wall_seconds: float
    cpu_seconds: float
    peak_memory_mb: float

    @property
    def ok(self) -> bool:
        return self.ending == "exited" and self.status == 0 and self.verdict is None

    def artifact(self, name: str) -> Artifact:
        return Artifact(self.folder / name, self.outputs[name])

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8", errors="replace")

    @property
    def log(self) -> str:
        return self.read("log")
