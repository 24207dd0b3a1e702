"""A core: one variant of a design, with the content of every file that it needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from athena.model.descriptor import Descriptor
from athena.model.digest import digest_bytes, short_id
from athena.model.options import Options

KeyPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Places:
    """Where the user wrote each key: a file and line, or a command-line flag."""

    by_key: Mapping[KeyPath, str]

    def of(self, *key: str | int) -> str:
        """The place of a key, or of the nearest one around it."""
        while key and key not in self.by_key:
            key = key[:-1]
        return self.by_key[key]


@dataclass(frozen=True)
class InputFile:
    name: str  # what the tools see: relative, and the same wherever the design is kept
    content: bytes
    origin: Path = field(compare=False)


@dataclass(frozen=True)
class Hdl:
    sources: tuple[InputFile, ...]  # in the order of compilation
    includes: tuple[InputFile, ...]
    data: tuple[InputFile, ...]
    parameters: Mapping[str, bool | int | float | str]
    defines: Mapping[str, str]

    @property
    def files(self) -> tuple[InputFile, ...]:
        return self.sources + self.includes + self.data

    @property
    def contents(self) -> dict[str, bytes]:
        return {file.name: file.content for file in self.files}


@dataclass(frozen=True)
class Core:
    variant: str
    descriptor: Descriptor
    hdl: Hdl
    vector_files: tuple[Path, ...]
    forced_options: Options  # from --set, which also beats target_options
    places: Places
    folder: Path

    @property
    def label(self) -> str:
        name = self.descriptor.name
        return name if self.variant == "default" else f"{name}/{self.variant}"

    def options_for(self, target: str) -> Options:
        for_target = self.descriptor.target_options.get(target, Options())
        return self.descriptor.options.overridden_by(for_target).overridden_by(self.forced_options)

    @cached_property
    def definition(self) -> dict[str, Any]:
        """All that makes this core what it is, and nothing that says where it is kept."""
        elsewhere = {"description", "vectors", "targets", "options", "target_options"}
        stated = self.descriptor.model_dump(
            mode="json", exclude_defaults=True, exclude=elsewhere | {"include_dirs"}
        )
        return stated | {
            "variant": self.variant,
            "sources": [file.name for file in self.hdl.sources],
            "data_files": sorted(file.name for file in self.hdl.data),
            "parameters": dict(self.hdl.parameters),
            "defines": dict(self.hdl.defines),
        }

    @cached_property
    def id(self) -> str:
        contents = {file.name: digest_bytes(file.content) for file in self.hdl.files}
        return short_id([self.definition, contents])
