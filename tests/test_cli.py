"""What the commands print."""

import csv
import io
import subprocess
import sys

from support import FAMILIES, ROOT

import athena


def test_the_three_formats_agree(project):
    design = project.toy()
    row = project.row("run", design)
    (cells,) = csv.DictReader(io.StringIO(project.athena("run", design, "--format", "csv").stdout))
    assert list(cells) == list(row)
    assert (float(cells["fmax_mhz"]), cells["power_mw"]) == (row["fmax_mhz"], "")
    for command in (["run", design], ["results"], ["rank"], ["show", row["id"]]):
        table = project.athena(*command).stdout
        assert row["id"] in table
        assert f"{row['fmax_mhz']:g}" in table


def test_show_gives_the_reason_for_an_empty_figure(project):
    (result,) = athena.run(project.counter(), stage="synth")
    assert "- (the run was asked to end after synth)" in project.athena("show", result.id).stdout


def test_progress_names_each_stage_on_stderr(cold_project):
    done = cold_project.athena("run", cold_project.counter(), "--format", "json")
    for stage in ("reading the HDL", "synthesis", "place and route on iCE40HX1K"):
        assert f"counter on ice40: {stage}\n" in done.stderr
    assert (done.rows[0]["verified"], done.rows[0]["cycles_source"]) == (False, "declared")


def test_targets_are_listed_with_their_notes(project):
    targets = {row["name"]: row for row in project.rows("targets")}
    assert all(targets[name]["timing_note"] and targets[name]["devices"] for name in FAMILIES)
    assert list(athena.targets().name) == list(targets)
    assert "iCE40HX8K (7,680)" in project.athena("targets").stdout


def test_a_users_own_target_runs(project, monkeypatch):
    text = (ROOT / "configs/targets/ice40.yaml").read_text()
    text = text.replace("name: ice40", "name: low_power").replace("--hx1k", "--lp1k")
    project.write("mine/configs/targets/low_power.yaml", text)
    monkeypatch.setenv("ATHENA_PATH", "mine")
    fast, slow = athena.run(project.counter(), target=["ice40", "low_power"])
    assert slow.target == "low_power"
    assert slow.fmax_mhz < fast.fmax_mhz


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "athena", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"pandas", "sqlalchemy", "pydantic", "rich", "jinja2"}
