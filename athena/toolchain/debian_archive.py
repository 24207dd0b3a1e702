"""Reads a Debian archive: its index, its dependencies and its packages. Needs no apt or dpkg."""

import hashlib
import io
import lzma
import os
import re
import tarfile
import urllib.request
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path, PurePosixPath

Package = dict[str, str]
# What a program needs in order to start. The rest of its dependencies serve its installation.
_LIBRARY = re.compile(r"lib|zlib")
_NETWORK_SECONDS = 60


class ArchiveError(Exception):
    pass


def read_index(mirror: str, suite: str, architecture: str) -> dict[str, Package]:
    packed = _download(f"{mirror}/dists/{suite}/main/binary-{architecture}/Packages.xz")
    try:
        text = lzma.decompress(packed).decode()
    except (lzma.LZMAError, UnicodeDecodeError):
        raise ArchiveError("its package index is damaged") from None
    field = re.compile(r"(?m)^(Package|Version|Depends|Filename|SHA256): (.*)")
    packages = (dict(field.findall(stanza)) for stanza in text.split("\n\n"))
    return {package["Package"]: package for package in packages if "Package" in package}


def with_libraries(names: tuple[str, ...], index: dict[str, Package]) -> list[Package]:
    found: dict[str, Package] = {}
    pending = list(names)
    while pending:
        if (name := pending.pop(0)) not in found:
            if name not in index:
                raise ArchiveError(f"it has no package {name}")
            found[name] = index[name]
            needed = re.findall(r"(?:^|, )([\w.+-]+)", found[name].get("Depends", ""))
            pending += [name for name in needed if _LIBRARY.match(name) and name in index]
    return list(found.values())


def unpack_package(mirror: str, package: Package, root: Path) -> None:
    content = _download(f"{mirror}/{package['Filename']}")
    if hashlib.sha256(content).hexdigest() != package["SHA256"]:
        raise ArchiveError(f"{package['Package']} does not have the checksum that the index gives")
    for name, member in _ar_members(content):
        if name.startswith("data.tar"):
            with tarfile.open(fileobj=io.BytesIO(member)) as archive:
                for entry in archive:
                    _extract(archive, entry, root)


def _extract(archive: tarfile.TarFile, entry: tarfile.TarInfo, root: Path) -> None:
    """Writes files and links under root/usr, and makes no link that leads out of root."""
    name = PurePosixPath(os.path.normpath(f"/{entry.name}".replace("//", "/")))
    if name.parts[1:2] != ("usr",) or name.is_relative_to("/usr/share/doc") or entry.isdir():
        return
    path = root / name.relative_to("/")
    if not path.parent.resolve().is_relative_to(root.resolve()):
        raise ArchiveError(f"{entry.name} would be written outside the tool's folder")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    if entry.issym():
        path.symlink_to(os.path.relpath(name.parent / entry.linkname, name.parent))
    elif file := archive.extractfile(entry):
        path.write_bytes(file.read())
        path.chmod(entry.mode & 0o755)


def _ar_members(content: bytes) -> Iterator[tuple[str, bytes]]:
    position = len(b"!<arch>\n")
    while header := content[position : position + 60]:
        size = int(header[48:58])
        yield header[:16].decode().strip(), content[position + 60 : position + 60 + size]
        position += 60 + size + size % 2


def _download(url: str) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=_NETWORK_SECONDS) as response:
            return bytes(response.read())
    except (OSError, HTTPException, ValueError) as error:
        raise ArchiveError(f"{url.rpartition('/')[2]}: {getattr(error, 'reason', error)}") from None
