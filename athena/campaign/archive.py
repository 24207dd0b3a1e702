"""A result and all that it was made from, as one zip file."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from athena.model.digest import digest_bytes
from athena.model.errors import AthenaError, InputError
from athena.model.result import Result

FORMAT = 1
_MANIFEST, _INPUTS = "result.json", "inputs/"
_MAX_BYTES = 1024 * 2**20
_README = """\
Result {id}: {design} on {target}, measured with Athena.

To check it, install Athena and run:  athena reproduce THIS_FILE.zip

result.json has the figures, options and tool versions. inputs/ has the sources, vectors,
tool scripts and target file.
"""


def write_archive(result: Result, inputs: Mapping[str, bytes], path: Path) -> None:
    manifest = {
        "archive_format": FORMAT,
        "result": result.whole() | {"run_dir": None},
        "inputs": {name: digest_bytes(content) for name, content in inputs.items()},
    }
    members = {
        "README.txt": _README.format(**result.flat()).encode(),
        _MANIFEST: json.dumps(manifest, indent=1).encode(),
        **{_INPUTS + name: content for name, content in inputs.items()},
    }
    if path.exists():
        raise InputError(f"{path}: this file exists. Name a new one with --output.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}. Make it first.")
    try:
        with zipfile.ZipFile(path, "x") as archive:
            for name, content in members.items():
                entry = zipfile.ZipInfo(name)  # without the time, so that two exports are equal
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def read_archive(path: Path) -> tuple[Result, dict[str, bytes]]:
    """From the zip file, also if it was packed again inside a folder, or from it unpacked."""
    members = _members(path)
    homes = [name.removesuffix(_MANIFEST) for name in members if name.split("/")[-1] == _MANIFEST]
    home = min(homes, key=len, default="")
    try:
        manifest = json.loads(members[home + _MANIFEST])
        if (found := manifest["archive_format"]) != FORMAT:
            raise InputError(
                f"{path}: a newer Athena wrote this archive (format {found}). Upgrade Athena."
            )
        result, digests = _as_result(manifest["result"]), dict(manifest["inputs"])
    except (KeyError, TypeError, ValueError, AttributeError, ValidationError):
        raise InputError(
            f"{path}: its {_MANIFEST} is missing or damaged. 'athena export ID' writes an archive."
        ) from None
    inputs = {}
    for name, digest in digests.items():
        content = members.get(f"{home}{_INPUTS}{name}")
        # Git and some editors change the line ends of what is unpacked.
        forms = [] if content is None else [content, content.replace(b"\r\n", b"\n")]
        if not (whole := [form for form in forms if digest_bytes(form) == digest]):
            fault = "differs from the file" if forms else "is missing, and is a file"
            raise AthenaError(
                f"{path}: {_INPUTS}{name} {fault} that result {result.id} was made from. "
                "Export the result again."
            )
        inputs[name] = whole[0]
    return result, inputs


def _as_result(stated: dict[str, Any]) -> Result:
    known = {field.name for field in fields(Result)}  # a later Athena may add fields
    return TypeAdapter(Result).validate_python({k: v for k, v in stated.items() if k in known})


def _members(path: Path) -> dict[str, bytes]:
    if path.is_dir():
        if not (path / _MANIFEST).is_file():
            return {}
        files = [path / _MANIFEST, *(path / _INPUTS).rglob("*")]
        return {f.relative_to(path).as_posix(): f.read_bytes() for f in files if f.is_file()}
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MAX_BYTES:
                raise InputError(f"{path}: it unpacks to more than 1 GB, so it is not a result.")
            return {e.filename.replace("\\", "/"): archive.read(e) for e in archive.infolist()}
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise InputError(
            f"{path}: not a whole zip file ({error}). 'athena export ID' writes an archive."
        ) from None
