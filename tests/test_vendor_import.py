"""`athena import` as its users meet it: files, folders, descriptors and the other commands."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from vendor_samples import LATER, report, sta, summary, timing, utilization

import athena
from athena.cli import main

DESCRIPTOR = """\
name: mine
algorithm: Mine
top: core
sources: [absent.vhd]
block_bits: 128
cycles_per_block: 10
properties: {key_bits: 128}
variants:
  x2: {cycles_per_block: 5}
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ATHENA_DB", str(tmp_path / "a.db"))
    write({"d.yaml": DESCRIPTOR, "run/u.rpt": utilization(), "run/t.rpt": timing()})


@pytest.fixture
def command(monkeypatch, capsys):
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(line):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capsys.readouterr()

    return run


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def load(files="run", design="d.yaml", **keywords):
    return athena.Database().import_reports(files, design=design, **keywords)


def test_import_then_browse(command):
    status, out, _ = command("athena import run --design d.yaml --variant x2 --format json")
    (row,) = json.loads(out)
    assert (status, row["algorithm"], row["throughput_mbps"]) == (0, "Mine", 3200)
    assert row["id"] in command("athena results")[1]
    assert "xc7, routed, 128-bit key" in command("athena rank")[1]
    page = command(f"athena show {row['id']}")[1]
    assert "reports/u.rpt" in page
    assert "reproduce" not in page


def test_stored_inputs_repeat_the_import(command):
    result = load(variant="x2", set={"parameters.W": 8})
    advice = command(f"athena show {result.id} --inputs again")[2]
    assert Path("again/reports/t.rpt").read_bytes() == Path("run/t.rpt").read_bytes()
    status, out, _ = command(advice.removeprefix("To repeat the import: ") + " --format json")
    assert (status, json.loads(out)[0]["id"]) == (0, result.id)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "latin-1"])
def test_id_ignores_names_order_and_encoding(encoding):
    for name, text in (("x", timing()), ("y", utilization())):
        Path(name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load(["y", "x", "x"]).id == load().id
    assert len(athena.Database().results()) == 1


def test_id_follows_what_is_declared():
    assert len({load().id, load(variant="x2").id, load(set={"block_bits": 64}).id}) == 3


def test_without_cycles_there_is_no_throughput():
    write({"bare.yaml": "{name: mine, top: core, block_bits: 128}"})
    result = load(design="bare.yaml")
    assert (result.fmax_mhz, result.throughput_mbps, result.cycles_source) == (125, None, None)
    assert "no cycles_per_block" in result.empty_reasons["throughput_per_area"]


def test_another_top_is_a_stored_warning():
    stored = athena.Database().show(load(set={"top": "inner"}).id)
    assert "the descriptor's top is 'inner'" in stored.warnings[0]


def test_product_lines_rank_apart():
    write({"v/u.rpt": utilization(device="xc7vx485tffg1761-1")})
    write({"v/t.rpt": timing(device="7vx485t-ffg1761")})
    load()
    load("v", set={"algorithm": "Other"})
    assert list(athena.Database().rank()["rank"]) == [1, 1]


def test_project_folder_gives_its_furthest_stage():
    write(
        {
            "run/synth_1/u.rpt": utilization(state="Synthesized", luts=1500),
            "run/ip_synth_1/u.rpt": utilization(state="Synthesized", top="ip"),
            "run/placed.rpt": timing(state="Fully Placed"),
            "run/notes.txt": "not a report",
        }
    )
    result = load()
    assert (result.luts, result.fmax_mhz, result.warnings) == (1200, 125, [])
    assert sorted(result.details["reports"]) == ["reports/t.rpt", "reports/u.rpt"]


def test_newer_synthesis_is_warned_of():
    write({"q/a.fit.rpt": report(), "q/a.map.summary": summary("Analysis & Synthesis", date=LATER)})
    assert "may have changed" in load("q").warnings[0]


@pytest.mark.parametrize(
    ("files", "arguments", "words"),
    [
        ({"run/2/u.rpt": utilization(luts=9)}, "run --design d.yaml", "run/2/u.rpt"),
        (
            {"q/a.summary": summary(), "q/b.summary": summary(revision="b")},
            "q --design d.yaml",
            "more than one run: q/a.summary, q/b.summary",
        ),
        ({"run/t.rpt": timing()[:900]}, "run --design d.yaml", "the report ends before"),
        ({"q.rpt": sta()[:-80]}, "q.rpt --design d.yaml", "the report ends before"),
        ({"b.rpt": "\0\0\0\0\1"}, "b.rpt --design d.yaml", "not a text file"),
        ({"e/notes.txt": "hello"}, "e --design d.yaml", "holds no report"),
        ({}, "run/uu.rpt --design d.yaml", "Did you mean 'run/u.rpt'"),
        ({}, "run --design d.yaml --variant x3", "no variant 'x3'"),
        ({}, "run", "Add --design"),
    ],
)
def test_bad_input_exits_2_and_stores_nothing(command, files, arguments, words):
    write(files)
    status, out, err = command(f"athena import {arguments}")
    assert (status, out) == (2, "")
    assert words in err
    assert not Path("a.db").exists()


def test_failed_fit_is_stored_and_exits_1(command):
    write({"a.fit.summary": summary(status="Failed")})
    status, out, err = command("athena import a.fit.summary --design d.yaml")
    assert (status, "failed at place" in out, "Fitter failed" in err) == (1, True, True)
    assert list(athena.Database().results()["status"]) == ["failed"]
