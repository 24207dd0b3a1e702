"""`athena export` and `athena reproduce`."""

import json
import shlex
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing

import pytest

from athena.model.digest import digest_bytes
from athena.toolchain.tools import find_tool

TUNED = ["--set", "options.synth.mapping=pack", "--set", "options.synth.adders=tree", "--seed", 5]


@pytest.fixture
def exported(project):
    """A routed result, its archive, and neither its sources nor its descriptor."""
    result = project.row("run", project.counter(), *TUNED)
    archive = project.folder / project.row("export", result["id"][:6])["archive"]
    for name in ("counter.v", "design.yaml"):
        (project.folder / name).unlink()
    return result, archive


def rewrite(archive, changes):
    with zipfile.ZipFile(archive) as old:
        members = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(archive, "w") as new:
        for name, content in members.items():
            if (content := changes.get(name, lambda same: same)(content)) is not None:
                new.writestr(name, content)


def test_a_stored_result_is_run_again_from_an_empty_cache(project, exported):
    result, _ = exported
    done = project.athena("reproduce", result["id"], "--format", "json")
    (again,) = done.rows
    assert (again["reproduced"], again["differences"], again["causes"]) == (True, {}, [])
    assert (again["id"], again["fmax_mhz"]) == (result["id"], result["fmax_mhz"])
    assert "cached" not in done.stderr and "place and route" in done.stderr


def test_an_archive_is_reproduced_elsewhere_with_its_vectors(
    project, monkeypatch, tmp_path_factory
):
    result = project.row("run", project.toy(), "--stage", "synth")
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    project.athena("export", result["id"], "-o", elsewhere / "result.zip")
    assert str(project.folder).encode() not in zipfile.ZipFile(elsewhere / "result.zip").read(
        "result.json"
    )
    shutil.rmtree(project.folder)
    monkeypatch.chdir(elsewhere)
    project.folder = elsewhere
    zipfile.ZipFile("result.zip").extractall("unpacked")
    again = project.row("reproduce", "unpacked")
    assert (again["reproduced"], again["id"], again["verified"]) == (True, result["id"], True)


def test_a_tool_that_changes_the_figures_is_named(project, exported, monkeypatch):
    real = shlex.join(find_tool("nextpnr-ice40").command)
    slower = """sed -i 's/"achieved": [0-9]*/"achieved": 1/' report.json"""
    project.write(
        "router", f'#!/bin/sh\n{real} "$@" || exit\n[ ! -f report.json ] || {slower}\n'
    ).chmod(0o755)
    monkeypatch.setenv("ATHENA_NEXTPNR_ICE40", str(project.folder / "router"))
    done = project.athena("reproduce", exported[1], status=1)
    assert "tool nextpnr-ice40 was 0.11.1" in done.stderr
    assert [line.split()[0] for line in done.stdout.splitlines() if "DIFFERS" in line] == [
        "fmax_mhz",
        "throughput_mbps",
        "throughput_per_area",
        "measurements",
    ]


def test_a_strangers_scripts_run_only_with_consent_and_altered_figures_show(project, exported):
    name, mark = "flows/fpga/nextpnr.sh.j2", project.folder / "ran"
    script = zipfile.ZipFile(exported[1]).read(f"inputs/{name}") + f"touch '{mark}'\n".encode()

    def with_claims(text):
        manifest = json.loads(text)
        manifest["inputs"][name] = digest_bytes(script)
        manifest["result"] |= {"area": 1, "power_mw": 2}
        manifest["result"]["measurements"][0]["throughput_mbps"] = 3
        return json.dumps(manifest)

    rewrite(exported[1], {f"inputs/{name}": lambda _: script, "result.json": with_claims})
    row = project.row("reproduce", exported[1], status=1)
    assert list(row["differences"]) == ["area", "power_mw", "measurements"]
    assert row["differences"]["area"] == {"stored": 1, "now": exported[0]["area"]}
    assert name in row["causes"][0] and not mark.exists()
    project.athena("reproduce", exported[1], "--trust-scripts", status=1)
    assert mark.exists()


@pytest.mark.parametrize(
    ("member", "change", "status", "expected"),
    [
        ("inputs/hdl/counter.v", lambda text: text + b"\n", 1, "inputs/hdl/counter.v differs"),
        ("inputs/hdl/counter.v", lambda text: None, 1, "inputs/hdl/counter.v is missing"),
        ("result.json", lambda text: text[:100], 2, "result.json is missing or damaged"),
        (
            "result.json",
            lambda text: text.replace(b'format": 1', b'format": 2'),
            2,
            "a newer Athena",
        ),
    ],
)
def test_a_damaged_archive_names_its_fault(project, exported, member, change, status, expected):
    rewrite(exported[1], {member: change})
    assert expected in project.athena("reproduce", exported[1], status=status).stderr


def test_a_source_that_was_changed_in_the_database_is_named(project, exported):
    with closing(sqlite3.connect("results/athena.db")) as database, database:
        source = "SELECT digest FROM inputs WHERE name = 'hdl/counter.v'"
        database.execute(
            f"UPDATE blobs SET zlib_content = ? WHERE digest = ({source})", [zlib.compress(b"")]
        )
    assert (
        "hdl/counter.v differs" in project.athena("reproduce", exported[0]["id"], status=1).stderr
    )


def test_bad_arguments_lose_nothing(project, exported):
    result, archive = exported
    before = archive.read_bytes()
    assert "this file exists" in project.athena("export", result["id"], status=2).stderr
    assert archive.read_bytes() == before
    project.write("cut.zip", before[: len(before) // 2])
    for source, expected in [
        ("cut.zip", "not a whole zip"),
        ("no.zip", "no such file"),
        ("fffffff", "has no result"),
    ]:
        assert expected in project.athena("reproduce", source, status=2).stderr
