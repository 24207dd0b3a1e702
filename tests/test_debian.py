"""The Debian installer, against a small archive in a folder."""

import hashlib
import io
import lzma
import platform
import tarfile
from dataclasses import replace

import pytest

from athena.model.errors import ToolUnavailable
from athena.toolchain.debian import DebianPin

LIBRARIES = f"usr/lib/{platform.machine()}-linux-gnu"
PIN = DebianPin(
    name="gadget", release="1.2", suite="test", packages=("gadget",), program="usr/bin/gadget"
)
PACKAGES = {
    "gadget": ("libone (>= 1), debconf | other", ["usr/bin/gadget", "usr/share/gadget/table"]),
    "libone": ("libtwo:any, libone", [f"{LIBRARIES}/one.so", "usr/share/doc/one", "etc/one"]),
    "libtwo": ("", [f"{LIBRARIES}/two.so"]),
    "debconf": ("", ["usr/bin/debconf"]),
}


def deb(paths):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:xz") as archive:
        for path in paths:
            entry = tarfile.TarInfo(f"./{path}")
            entry.size, entry.mode = len(path), 0o755
            archive.addfile(entry, io.BytesIO(path.encode()))
    # The second member has an odd size, so the third starts after a byte of padding.
    members = {"debian-binary": b"2.0\n", "control.tar": b"odd", "data.tar.xz": data.getvalue()}
    return b"!<arch>\n" + b"".join(
        f"{name:48}{len(body):<10}`\n".encode() + body + b"\n" * (len(body) % 2)
        for name, body in members.items()
    )


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    folder, stanzas = tmp_path / "mirror", []
    folder.mkdir()
    for name, (depends, paths) in PACKAGES.items():
        (folder / f"{name}.deb").write_bytes(content := deb(paths))
        stanzas.append(
            f"Package: {name}\nVersion: 1.2-3\nDepends: {depends}\nFilename: {name}.deb\n"
            f"SHA256: {hashlib.sha256(content).hexdigest()}\n"
        )
    for architecture in ("amd64", "arm64"):
        index = folder / f"dists/test/main/binary-{architecture}/Packages.xz"
        index.parent.mkdir(parents=True)
        index.write_bytes(lzma.compress("\n".join(stanzas).encode()))
    monkeypatch.setenv("ATHENA_DEBIAN_MIRROR", folder.as_uri())
    monkeypatch.setenv("ATHENA_TOOLS_DIR", str(tmp_path / "tools"))
    return folder


def refusal(pin):
    """Why the pin does not install. Only its lock may be left behind."""
    with pytest.raises(ToolUnavailable, match="ATHENA_DEBIAN_MIRROR") as caught:
        pin.install(None)
    assert [path.suffix for path in pin.folder.parent.iterdir()] == [".lock"]
    return str(caught.value)


def test_a_tool_comes_with_its_libraries_and_nothing_else(mirror):
    PIN.install(None)
    files = {path: str(path.relative_to(PIN.folder)) for path in PIN.folder.rglob("*")}
    assert sorted(name for path, name in files.items() if path.is_file()) == [
        "usr/bin/gadget",
        f"{LIBRARIES}/one.so",
        f"{LIBRARIES}/two.so",
        "usr/share/gadget/table",
    ]
    assert (PIN.folder / PIN.program).stat().st_mode & 0o100


def test_data_is_found_beside_the_loader_even_after_a_move(mirror, tmp_path):
    pin = replace(PIN, neighbours=(("share", "usr/share/gadget"),))
    pin.install(None)
    moved = pin.folder.rename(tmp_path / "moved")
    assert (moved / LIBRARIES / "share/table").read_text() == "usr/share/gadget/table"
    assert pin.folder != PIN.folder  # an install without the link is not taken for this one


def test_a_wrong_checksum_installs_nothing_and_a_second_try_works(mirror):
    last = mirror / "libtwo.deb"
    whole = last.read_bytes()
    last.write_bytes(whole[:-2])
    assert "libtwo does not have the checksum" in refusal(PIN)
    last.write_bytes(whole)
    PIN.install(None)
    assert (PIN.folder / LIBRARIES / "two.so").is_file()


@pytest.mark.parametrize("release", ["1.3", "1", "1.2.1"])
def test_another_version_is_refused(mirror, release):
    assert "it has version 1.2-3" in refusal(replace(PIN, release=release))


def test_a_package_that_the_index_lacks_is_named(mirror):
    assert "no package gadget-data" in refusal(replace(PIN, packages=("gadget", "gadget-data")))


def test_a_package_that_the_mirror_dropped_is_named(mirror):
    (mirror / "libtwo.deb").unlink()
    assert "libtwo.deb" in refusal(PIN)


def test_a_damaged_index_is_refused(mirror):
    for index in mirror.rglob("Packages.xz"):
        index.write_text("<html>")
    assert "index is damaged" in refusal(PIN)
