"""Reads HDL files, and follows their strings to the headers and tables that they name."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from athena import verilog_text, vhdl_text
from athena.design.files import is_file, is_folder, resolve
from athena.design.synthesized_text import as_synthesized
from athena.model.core import InputFile, Places
from athena.model.errors import InputError
from athena.textfile import decode, read_bytes, read_text

VERILOG_SUFFIXES = (".v", ".sv", ".vlg", ".vh", ".svh", ".h", ".inc")
_MAX_FOLDER_FILES = 1000


class Gatherer:
    def __init__(self, folder: Path, include_dirs: list[Path]) -> None:
        self._folder = folder
        self._include_dirs = include_dirs
        self._names: dict[Path, str] = {}
        self._prefixes: dict[str, str] = {}
        self.is_for_synthesis = True  # until the adapter and the bench are read
        self.hdl: dict[str, InputFile] = {}
        self.included: set[str] = set()
        self.data: dict[str, InputFile] = {}

    def search_also(self, folders: Iterable[Path]) -> None:
        self._include_dirs = list(dict.fromkeys([*self._include_dirs, *folders]))

    def remap(self, paths: Mapping[str, str], places: Places) -> None:
        """From here on, a string that starts with a key has that start replaced by its value."""
        for old, new in paths.items():
            if not (is_file(path := resolve(new, self._folder)) or is_folder(path)):
                raise InputError(
                    f"{places.of('testbench', 'paths', old)}: '{new}' does not exist. "
                    "Paths start from the descriptor's folder."
                )
        longest_first = sorted(paths, key=len, reverse=True)
        self._prefixes = {_slashed(old).rstrip("/"): paths[old] for old in longest_first}

    def add_hdl(self, path: Path) -> InputFile:
        name = self._unique_name("hdl", path)
        if name not in self.hdl:
            self.hdl[name] = InputFile(name, b"", path)  # a header may include itself
            text = read_text(path).replace("\u00a0", " ").rstrip() + "\n"
            is_vhdl = name.endswith(vhdl_text.SUFFIXES)
            if self.is_for_synthesis:
                text = as_synthesized(text, is_vhdl)
            if is_vhdl:
                text = vhdl_text.replace_strings(text, lambda s: self._follow(s, path.parent))
                modules = [entity.name for entity in vhdl_text.entities(text)]
            else:
                text = self.follow_verilog(text, path.parent)
                modules = verilog_text.declared("module", text)
            self.hdl[name] = InputFile(name, text.encode(), path, modules=tuple(modules))
        return self.hdl[name]

    def add_data(self, path: Path, literal: str) -> str:
        """Adds a table, under the name that the HDL gives it if that stays inside the stage."""
        wanted = PurePosixPath(literal)
        stays_inside = not wanted.is_absolute() and ".." not in wanted.parts and "\\" not in literal
        taken = self.data.get(str(wanted))
        is_taken = taken and taken.origin.resolve() != path.resolve()
        if is_taken or not (stays_inside and literal.isascii()):
            literal = self._unique_name("data", path)
        name = str(PurePosixPath(literal))
        self.data[name] = InputFile(name, _as_plain_text(read_bytes(path)), path)
        return literal

    def follow_verilog(self, text: str, beside: Path) -> str:
        def follow(literal: str, is_include: bool) -> str:
            if is_include or literal.lower().endswith(VERILOG_SUFFIXES):
                return self._follow_include(literal, beside)
            return self._follow(literal, beside)

        return verilog_text.replace_strings(text, follow)

    def follow_setting(self, value: str) -> str:
        """A parameter's value. Unlike a string in the HDL, it is also followed to a folder."""
        if "/" in _slashed(value).strip("/") or _slashed(value)[1:].endswith("/"):
            return self._add_folder(value, value) or self._follow(value, self._folder)
        return self._follow(value, self._folder)

    def _follow(self, literal: str, beside: Path) -> str:
        """Any string that names a file is taken to be read, wherever it stands."""
        wanted = _slashed(literal)
        for old, new in self._prefixes.items():
            if wanted == old or wanted.startswith(f"{old}/"):
                wanted = new + wanted.removeprefix(old)
                if is_file(path := resolve(wanted, self._folder)):
                    return self.add_data(path, "/")
                return self._add_folder(wanted, literal) or literal
        path_found = _first_file(literal, [self._folder, beside, *self._include_dirs])
        return self.add_data(path_found, literal) if path_found else literal

    def _add_folder(self, entry: str, literal: str) -> str | None:
        """The HDL will add file names to this string, so all of the folder's files are taken."""
        if not is_folder(folder := resolve(entry, self._folder)):
            return None
        name = self._unique_name("data", folder.resolve())
        files = sorted(filter(is_file, folder.iterdir()))
        if len(files) > _MAX_FOLDER_FILES:
            raise InputError(
                f"{entry}: a data folder may hold {_MAX_FOLDER_FILES:,} files at most."
            )
        for path in files:
            content = _as_plain_text(read_bytes(path))
            self.data[f"{name}/{path.name}"] = InputFile(f"{name}/{path.name}", content, path)
        return name + "/" * _slashed(literal).endswith("/")

    def _follow_include(self, literal: str, beside: Path) -> str:
        # One that is not found may be switched off by `ifdef, so the front end judges that.
        path = _first_file(literal, [beside, *self._include_dirs])
        if path is None:
            return literal
        self.included.add(name := self.add_hdl(path).name)
        return name

    def _unique_name(self, subfolder: str, path: Path) -> str:
        real = path.resolve()
        if real not in self._names:
            stem, suffix = (
                re.sub(r"[^\w.-]", "_", s, flags=re.A) for s in (path.stem, path.suffix)
            )
            name, count = f"{subfolder}/{stem}{suffix.lower()}", 1
            while name in self._names.values():
                count += 1
                name = f"{subfolder}/{stem}_{count}{suffix.lower()}"
            self._names[real] = name
        return self._names[real]


def _slashed(path: str) -> str:
    return re.sub(r"\\+", "/", path)


def _first_file(literal: str, folders: list[Path]) -> Path | None:
    candidates = (resolve(literal, folder) for folder in dict.fromkeys(folders))
    return next((path for path in candidates if is_file(path)), None)


def _as_plain_text(content: bytes) -> bytes:
    """A text table with plain line ends and no byte-order mark. A binary one stays as it is."""
    text = decode(content)
    if text is None or re.search(r"[\x00-\x08\x0e-\x1f\x7f]", text):
        return content
    start = text[:4096]
    return content if sum(not c.isascii() for c in start) > len(start) // 8 else text.encode()
