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
    library: str = "work"
    modules: tuple[str, ...] = ()  # the modules or entities that it declares

    @property
    def text(self) -> str:
        return self.content.decode()

    @property
    def is_vhdl(self) -> bool:
        return self.name.endswith((".vhd", ".vhdl"))


@dataclass(frozen=True)
class Hdl:
    top: str
    sources: tuple[InputFile, ...]  # Verilog in the order of compilation, then VHDL in any
    includes: tuple[InputFile, ...]
    data: tuple[InputFile, ...]
    parameters: Mapping[str, bool | int | float | str]
    defines: Mapping[str, str]
    vhdl_standard: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def verilog(self) -> tuple[InputFile, ...]:
        return tuple(file for file in self.sources if not file.is_vhdl)

    @property
    def vhdl(self) -> tuple[InputFile, ...]:
        return tuple(file for file in self.sources if file.is_vhdl)

    @property
    def listing(self) -> list[str | dict[str, str]]:
        """The sources, as a descriptor lists them."""
        return [
            file.name if file.library == "work" else {"file": file.name, "library": file.library}
            for file in self.sources
        ]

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
    adapter: Hdl | None
    testbench: Hdl | None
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

    @property
    def files(self) -> tuple[InputFile, ...]:
        parts = (self.hdl, self.adapter, self.testbench)
        return tuple(file for hdl in parts if hdl for file in hdl.files)

    @cached_property
    def definition(self) -> dict[str, Any]:
        """All that makes this core what it is, and nothing that says where it is kept."""
        elsewhere = {"description", "vectors", "testbench", "targets", "options", "target_options"}
        stated = self.descriptor.model_dump(
            mode="json", exclude_defaults=True, exclude=elsewhere | {"include_dirs"}
        )
        if self.adapter:
            stated["adapter"] = {"sources": self.adapter.listing, "top": self.adapter.top}
        return stated | {
            "variant": self.variant,
            "sources": self.hdl.listing,
            "data_files": sorted(file.name for file in self.hdl.data),
            "parameters": dict(self.hdl.parameters),
            "defines": dict(self.hdl.defines),
        }

    @cached_property
    def id(self) -> str:
        # An adapter is no part of the hardware, but the cycle counts depend on it.
        files = self.hdl.files + (self.adapter.files if self.adapter else ())
        return short_id([self.definition, {f.name: digest_bytes(f.content) for f in files}])
