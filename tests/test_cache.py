"""Repeating a run: from the cache, from nothing, and from the stored inputs."""

import shlex
import shutil
import subprocess
from pathlib import Path

from support import COUNTER

import athena

FIGURES = ("id", "fmax_mhz", "area", "ffs", "device", "throughput_per_area")


def figures(row):
    return {name: row[name] for name in FIGURES}


def tools_started(done):
    return [
        line.split(": ")[1].split(" (")[0] for line in done.stderr.splitlines() if "(done" in line
    ]


def test_a_repeat_starts_no_tool_and_stores_no_duplicate(cold_project):
    design = cold_project.counter()
    first, second = (cold_project.athena("run", design, "--format", "json") for _ in range(2))
    assert len(tools_started(first)) == 3
    assert tools_started(second) == []
    assert first.rows == second.rows == cold_project.rows("results")


def test_only_what_changed_runs_again(cold_project):
    design = cold_project.counter()
    cold_project.athena("run", design)
    reseeded = cold_project.athena("run", design, "--seed", 2)
    assert tools_started(reseeded) == ["place and route on iCE40HX1K"]
    cold_project.write("counter.v", COUNTER.replace("q + step", "q - step"))
    assert len(tools_started(cold_project.athena("run", design))) == 3
    assert len(cold_project.rows("results")) == 3


def test_the_same_inputs_give_the_same_figures_anywhere(project, monkeypatch):
    rows = []
    for place in ("here", "some where/else"):
        project.write(f"{place}/counter.v", COUNTER)
        keys = {"parameters": {"WIDTH": 48}, "targets": ["ecp5"]}
        design = project.describe("counter", ["counter.v"], f"{place}/d.yaml", **keys)
        monkeypatch.setenv("ATHENA_WORK", f"{place}/work")
        rows.append(project.row("run", design, "--seed", 7, "--db", f"{place}/a.db"))
    assert figures(rows[0]) == figures(rows[1])
    assert rows[0]["run_dir"] != rows[1]["run_dir"]


def test_stored_inputs_reproduce_a_result(project, monkeypatch):
    design = project.toy(variants={"slow": {"parameters": {"PAUSE": 9}}})
    first = project.row("run", design, "--variant", "slow", "--set", "options.pnr.placer=sa")
    (project.folder / "toy_hash.v").unlink()
    advice = project.athena("show", first["id"][:6], "--inputs", "again").stderr
    setting, _, *arguments = shlex.split(advice.partition("To repeat the run: ")[2])
    monkeypatch.setenv(*setting.split("=", 1))
    again = project.row(*arguments, "--db", "other.db")
    assert figures(again) == figures(first)
    assert again["verified"]


def test_a_damaged_stage_is_run_again(cold_project):
    design = cold_project.counter()
    first = cold_project.row("run", design)
    (report,) = cold_project.folder.glob("work/cache/pnr-*/report.json")
    report.write_text(report.read_text().replace('"achieved": ', '"achieved": 9'))
    assert figures(cold_project.row("run", design)) == figures(first)


def test_a_stage_folder_reruns_by_hand(project):
    (result,) = athena.run(project.counter())
    (stage,) = Path(result.run_dir).glob("*-pnr")
    copy = shutil.copytree(stage, project.folder / "copy")
    (copy / "report.json").unlink()
    subprocess.run([copy / "run.sh"], check=True, capture_output=True)
    assert (copy / "report.json").read_text() == (stage / "report.json").read_text()


def test_jobs_run_side_by_side_and_share_stages(cold_project):
    design = cold_project.counter(variants={"wide": {"parameters": {"WIDTH": 16}}})
    flags = ("--variant", "all", "--target", "ice40:hx1k", "--target", "ice40:hx8k", "--jobs", 2)
    done = cold_project.athena("run", design, *flags, "--format", "json")
    assert [(row["ffs"], row["device"][-2:]) for row in done.rows] == [
        (8, "1K"),
        (8, "8K"),
        (16, "1K"),
        (16, "8K"),
    ]
    assert tools_started(done).count("synthesis") == 2
