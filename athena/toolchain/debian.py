"""Tools that come as Debian packages, unpacked with their own C library so as to run on any Linux.

A mirror drops a package as soon as it is rebuilt, so the pin is the tool's version and not a hash.
"""

import os
import platform
import re
import shutil
import threading
from dataclasses import dataclass
from pathlib import Path

from athena.model.errors import Cancelled
from athena.toolchain.pin import Pin
from athena.toolchain.process import Limits, capture

MIRROR_VARIABLE = "ATHENA_DEBIAN_MIRROR"
# Debian's permanent record, on a day when it had every version that is pinned here.
_SNAPSHOT = "https://snapshot.debian.org/archive/debian/20261030T120000Z"
_ARCHITECTURES = {
    "x86_64": ("amd64", "ld-linux-x86-64.so.2"),
    "aarch64": ("arm64", "ld-linux-aarch64.so.1"),
}


@dataclass(frozen=True)
class DebianPin(Pin):
    name: str
    release: str  # the tool's own version
    suite: str
    packages: tuple[str, ...]  # the first holds the program; their libraries come too
    program: str
    # Variables that tell the program where its data is. Each value is a path within the packages.
    places: tuple[tuple[str, str], ...] = ()
    # Folders that the program looks for beside its own file, which here is the loader's.
    neighbours: tuple[tuple[str, str], ...] = ()

    @property
    def version(self) -> str:
        return f"{self.release} (Debian {self.packages[0]})"

    @property
    def identity(self) -> object:
        return [self.release, self.suite, self.packages, platform.machine(), *self.neighbours]

    @property
    def command(self) -> tuple[str, ...]:
        libraries = _libraries(self.folder)
        loader = libraries / _ARCHITECTURES.get(platform.machine(), ("", "ld.so"))[1]
        settings = (f"{variable}={self.folder / path}" for variable, path in self.places)
        program = self.folder / self.program
        return ("env", *settings, str(loader), "--library-path", str(libraries), str(program))

    def unpack(self, scratch: Path, cancel: threading.Event | None) -> Path:
        from athena.toolchain import debian_archive as archive

        if platform.machine() not in _ARCHITECTURES:
            raise self.unavailable(f"there is no build for {platform.machine()}.", "Use x86-64")
        architecture, causes = _ARCHITECTURES[platform.machine()][0], []
        for attempt, mirror in enumerate(_mirrors()):
            root = scratch / str(attempt)
            try:
                index = archive.read_index(mirror, self.suite, architecture)
                packages = archive.with_libraries(self.packages, index)
                if not re.match(rf"{re.escape(self.release)}[+~-]", packages[0]["Version"]):
                    raise archive.ArchiveError(f"it has version {packages[0]['Version']}")
                for package in packages:
                    if cancel and cancel.is_set():
                        raise Cancelled
                    archive.unpack_package(mirror, package, root)
                for name, path in self.neighbours:
                    link = _libraries(root) / name
                    link.parent.mkdir(parents=True, exist_ok=True)
                    link.symlink_to(os.path.relpath(root / path, link.parent))
                return root
            except archive.ArchiveError as error:
                causes.append(f"{re.sub('//.*@', '//', mirror)}: {error}.")
        raise self.unavailable(" ".join(causes), f"Name a Debian mirror in {MIRROR_VARIABLE}")


DEBIAN_PINS = (
    DebianPin(
        name="nextpnr-himbaechel-xilinx",
        release="0.11.1",
        suite="forky",
        packages=("nextpnr-himbaechel-xilinx", "nextpnr-himbaechel-xilinx-chipdb"),
        program="usr/bin/nextpnr-himbaechel-xilinx",
        places=(("PYTHONHOME", "usr"),),
        neighbours=(("share", "usr/share/nextpnr"),),
    ),
)


def debian_tool(name: str) -> tuple[tuple[Pin, ...], tuple[str, ...]] | None:
    """The pins of a tool and the command that starts it, if it comes from Debian."""
    return next((((pin,), pin.command) for pin in DEBIAN_PINS if pin.name == name), None)


def _libraries(root: Path) -> Path:
    return root / "usr" / "lib" / f"{platform.machine()}-linux-gnu"


def _mirrors() -> list[str]:
    if chosen := os.environ.get(MIRROR_VARIABLE):
        return [chosen.rstrip("/")]
    # The index vouches for the packages, and only TLS vouches for the index.
    own = [re.sub("^http:", "https:", uri) for uri in _apt_sources() if uri.endswith("/debian")]
    return [*dict.fromkeys(own), _SNAPSHOT]


def _apt_sources() -> list[str]:
    if not shutil.which("apt-get"):
        return []
    command = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    listed = capture(command, Limits(seconds=60))[1].split()
    return [uri.rstrip("/") for uri in listed if re.match(r"https?://", uri)]
