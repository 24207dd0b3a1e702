"""Gathers every file that a core's HDL reads, under names that are safe and portable.

The tools see only this snapshot. A file that it misses is an error in the tool, so an edit
can never go unnoticed by the cache, and no path of the user's enters a script or an id.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from athena import verilog_text, vhdl_text
from athena.design.files import find_files, find_folders
from athena.design.gatherer import VERILOG_SUFFIXES, Gatherer
from athena.design.synthesized_text import refuse_outside_architectures, with_one_architecture
from athena.locations import shown
from athena.model.core import Hdl, InputFile, KeyPath, Places
from athena.model.descriptor import Adapter, Descriptor, Source, Testbench
from athena.model.errors import InputError, list_some, suggest


@dataclass(frozen=True)
class Snapshot:
    core: Hdl
    adapter: Hdl | None
    testbench: Hdl | None


def snapshot(descriptor: Descriptor, folder: Path, places: Places) -> Snapshot:
    include_dirs = find_folders("include_dirs", descriptor.include_dirs, folder, places)
    taker = _Taker(Gatherer(folder, [*include_dirs, folder]), folder, places)
    # The core comes first, so that its files have the same names with and without a bench.
    sources = taker.sources(descriptor.sources, ())
    _refuse_rivals(sources)
    sources, notes = with_one_architecture(sources, descriptor.architectures, places)
    taker.data(descriptor.data_files, ())
    defines = {
        name: taker.gatherer.follow_verilog(body, folder)
        for name, body in sorted(descriptor.defines.items())
    }
    core = taker.hdl(descriptor.top, sources, descriptor.parameters, defines)
    core = replace(core, vhdl_standard=descriptor.vhdl_standard, notes=tuple(notes))
    taker.gatherer.is_for_synthesis = False
    adapter, bench = descriptor.adapter, descriptor.testbench
    return Snapshot(
        core,
        adapter=taker.around(core, adapter, "adapter") if adapter else None,
        testbench=taker.around(core, bench, "testbench") if bench else None,
    )


@dataclass(frozen=True)
class _Taker:
    gatherer: Gatherer
    folder: Path
    places: Places

    def sources(self, entries: Sequence[Source], within: KeyPath) -> list[InputFile]:
        key = (*within, "sources")
        libraries: dict[tuple[Path, str], Path] = {}
        for index, entry in enumerate(entries):
            for path in find_files((*key, index), [entry.file], self.folder, self.places):
                if path.suffix.lower() not in (*VERILOG_SUFFIXES, *vhdl_text.SUFFIXES):
                    raise InputError(
                        f"{self.places.of(*key, index)}: '{shown(path)}' is not Verilog (.v), "
                        "SystemVerilog (.sv) or VHDL (.vhd). Tables belong in 'data_files'."
                    )
                libraries.setdefault((path.resolve(), entry.library.lower()), path)
        self.gatherer.search_also(path.parent for path in libraries.values())
        return [
            replace(self.gatherer.add_hdl(path), library=library)
            for (_, library), path in libraries.items()
        ]

    def data(self, entries: Sequence[str], within: KeyPath) -> None:
        for path in find_files((*within, "data_files"), entries, self.folder, self.places):
            is_inside = self.folder in path.parents
            self.gatherer.add_data(path, str(path.relative_to(self.folder)) if is_inside else "/")

    def hdl(
        self,
        top: str,
        listed: list[InputFile],
        parameters: dict[str, bool | int | float | str],
        defines: dict[str, str],
    ) -> Hdl:
        gatherer = self.gatherer
        values = {
            name: gatherer.follow_setting(value) if isinstance(value, str) else value
            for name, value in sorted(parameters.items())
        }
        verilog = [file for file in listed if not (file.is_vhdl or self._is_only_included(file))]
        order = verilog_text.compilation_order([file.text for file in verilog])
        sources = (*(verilog[index] for index in order), *(file for file in listed if file.is_vhdl))
        compiled = {file.name for file in sources}
        includes = tuple(gatherer.hdl[name] for name in sorted(gatherer.included - compiled))
        data = tuple(gatherer.data[name] for name in sorted(gatherer.data))
        return Hdl(top, sources, includes, data, values, defines)

    def around(self, core: Hdl, stated: Adapter, key: str) -> Hdl:
        """The HDL of an adapter or a bench, without the core's own sources."""
        parameters = {}
        if isinstance(stated, Testbench):
            self.gatherer.remap(stated.paths, self.places)
            self.data(stated.data_files, (key,))
            parameters = stated.parameters
        of_core = {file.name for file in core.sources}
        listed = [f for f in self.sources(stated.sources, (key,)) if f.name not in of_core]
        hdl = self.hdl(self._top_of(stated, listed, key), listed, parameters, dict(core.defines))
        _refuse_rivals([*core.sources, *hdl.sources])
        refuse_outside_architectures(hdl.sources, core.sources)
        return hdl

    def _is_only_included(self, file: InputFile) -> bool:
        """A file that is listed and also included would otherwise be compiled twice."""
        is_included = file.name in self.gatherer.included
        return is_included and not verilog_text.holds_only_directives(file.text)

    def _top_of(self, stated: Adapter, listed: list[InputFile], key: str) -> str:
        modules = [name for file in listed for name in file.modules]
        if stated.top:
            if stated.top.lower() in map(str.lower, modules):
                return stated.top
            raise InputError(
                f"{self.places.of(key, 'top')}: '{stated.top}' is not in the {key}'s sources. "
                + suggest(stated.top, modules, "modules")
            )
        used = {name.lower() for file in listed for name in _used_names(file, modules)}
        for file in reversed(listed):
            tops = [name for name in file.modules if name.lower() not in used]
            if len(tops) == 1:
                return tops[0]
            if tops:
                raise InputError(
                    f"{self.places.of(key)}: the {key}'s top may be {list_some(tops)}. "
                    f"Name it: '{key}: {{sources: [...], top: {tops[-1]}}}'."
                )
        raise InputError(f"{self.places.of(key)}: the {key}'s files declare no top of their own.")


def _used_names(file: InputFile, modules: list[str]) -> list[str]:
    if file.is_vhdl:
        return vhdl_text.instantiated(file.text)
    return verilog_text.instantiated(file.text, modules)


def _refuse_rivals(sources: Sequence[InputFile]) -> None:
    """The tools would take whichever came last, without a word."""
    homes: dict[str, InputFile] = {}
    for file in sources:
        for unit in _unconditional_units(file):
            if (first := homes.setdefault(unit, file)).content != file.content:
                raise InputError(
                    f"{shown(file.origin)}: {unit} is also declared in {shown(first.origin)}. "
                    "List one of the two, or give each a variant."
                )


def _unconditional_units(file: InputFile) -> Iterator[str]:
    if file.is_vhdl:
        for unit in vhdl_text.units(file.text):
            of_entity = f" of '{unit.entity}'" if unit.entity else ""
            yield f"{unit.kind} '{file.library}.{unit.name}'{of_entity}".lower()
    else:
        text = verilog_text.unconditional(file.text)
        yield from (f"module '{name}'" for name in verilog_text.declared("module", text))
