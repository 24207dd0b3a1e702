"""Gathers every file that a core's HDL reads, under names that are safe and portable.

The tools see only this snapshot. A file that it misses is an error in the tool, so an edit
can never go unnoticed by the cache, and no path of the user's enters a script or an id.
"""

import re
from pathlib import Path, PurePosixPath

from athena import verilog_text
from athena.design.files import find_files, find_folders, is_file, resolve
from athena.locations import shown
from athena.model.core import Hdl, InputFile, Places
from athena.model.descriptor import Descriptor
from athena.model.errors import InputError
from athena.textfile import decode, read_bytes, read_text

_HEADER_SUFFIXES = (".vh", ".svh", ".h", ".inc")
_SOURCE_SUFFIXES = (".v", ".sv", ".vlg", *_HEADER_SUFFIXES)


def snapshot(descriptor: Descriptor, folder: Path, places: Places) -> Hdl:
    listed = find_files("sources", descriptor.sources, folder, places)
    for path in listed:
        if path.suffix.lower() not in _SOURCE_SUFFIXES:
            raise InputError(
                f"{places.of('sources')}: '{shown(path)}' is not Verilog (.v) or SystemVerilog "
                "(.sv), the languages that Athena reads. Tables belong in 'data_files'."
            )
    include_dirs = find_folders("include_dirs", descriptor.include_dirs, folder, places)
    gatherer = _Gatherer(folder, [*include_dirs, folder, *(path.parent for path in listed)])
    names = [gatherer.add_hdl(path) for path in listed]
    for path in find_files("data_files", descriptor.data_files, folder, places):
        gatherer.add_data(path, str(path.relative_to(folder)) if folder in path.parents else "/")
    parameters = {
        name: gatherer.follow_string(value, folder) if isinstance(value, str) else value
        for name, value in sorted(descriptor.parameters.items())
    }
    defines = {
        name: gatherer.follow_strings(body, folder)
        for name, body in sorted(descriptor.defines.items())
    }

    # A file that another includes is compiled there; on its own it would be declared twice.
    compiled = [
        name
        for name in names
        if name not in gatherer.included or verilog_text.holds_only_directives(gatherer.texts[name])
    ]
    order = verilog_text.compilation_order([gatherer.texts[name] for name in compiled])
    return Hdl(
        sources=tuple(gatherer.hdl_file(compiled[index]) for index in order),
        includes=tuple(gatherer.hdl_file(name) for name in gatherer.texts if name not in compiled),
        data=tuple(gatherer.data.values()),
        parameters=parameters,
        defines=defines,
    )


class _Gatherer:
    def __init__(self, folder: Path, include_dirs: list[Path]) -> None:
        self._folder = folder
        self._include_dirs = include_dirs
        self._names: dict[Path, str] = {}
        self._origins: dict[str, Path] = {}
        self.texts: dict[str, str] = {}
        self.included: set[str] = set()
        self.data: dict[str, InputFile] = {}

    def hdl_file(self, name: str) -> InputFile:
        return InputFile(name, self.texts[name].encode(), self._origins[name])

    def add_hdl(self, path: Path) -> str:
        name = self._unique_name("hdl", path)
        if name not in self.texts:
            self.texts[name] = ""  # a header may include itself
            text = read_text(path).replace("\u00a0", " ").rstrip() + "\n"
            self.texts[name] = self.follow_strings(text, path.parent)
        return name

    def add_data(self, path: Path, literal: str) -> str:
        """Adds a table, under the name that the HDL gives it if that stays inside the stage."""
        wanted = PurePosixPath(literal)
        stays_inside = not wanted.is_absolute() and ".." not in wanted.parts and "\\" not in literal
        taken = self.data.get(str(wanted))
        if not stays_inside or (taken and taken.origin.resolve() != path.resolve()):
            literal = self._unique_name("data", path)
        content = read_bytes(path)
        text = decode(content)
        name = str(PurePosixPath(literal))
        self.data[name] = InputFile(name, content if text is None else text.encode(), path)
        return literal

    def follow_strings(self, text: str, beside: Path) -> str:
        def follow(literal: str, is_include: bool) -> str:
            if is_include or literal.lower().endswith(_SOURCE_SUFFIXES):
                return self._follow_include(literal, beside)
            return self.follow_string(literal, beside)

        return verilog_text.replace_strings(text, follow)

    def follow_string(self, literal: str, beside: Path) -> str:
        """Any string that names a file is taken to be read, wherever it stands."""
        path = _first_file(literal, [self._folder, beside, *self._include_dirs])
        return self.add_data(path, literal) if path else literal

    def _follow_include(self, literal: str, beside: Path) -> str:
        # One that is not found may be switched off by `ifdef, so the front end judges that.
        path = _first_file(literal, [beside, *self._include_dirs])
        if path is None:
            return literal
        self.included.add(name := self.add_hdl(path))
        return name

    def _unique_name(self, subfolder: str, path: Path) -> str:
        real = path.resolve()
        if real not in self._names:
            stem, suffix = (
                re.sub(r"[^\w.-]", "_", s, flags=re.A) for s in (path.stem, path.suffix)
            )
            name, count = f"{subfolder}/{stem}{suffix.lower()}", 1
            while name in self._origins:
                count += 1
                name = f"{subfolder}/{stem}_{count}{suffix.lower()}"
            self._names[real] = name
            self._origins[name] = path
        return self._names[real]


def _first_file(literal: str, folders: list[Path]) -> Path | None:
    candidates = (resolve(literal, folder) for folder in dict.fromkeys(folders))
    return next((path for path in candidates if is_file(path)), None)
