"""`athena optimize` on the real tools. A fake tool stands in only to crash or hang."""

import json
import shlex
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support import ATHENA, wait_until

import athena
from athena.campaign import lab
from athena.plugins import Candidate, Strategy
from athena.search.space import load_space
from athena.toolchain.tools import find_tool

SUM = """\
module core #(parameter WIDTH = 8) (input clk, input [WIDTH-1:0] a, b, c, output reg [WIDTH-1:0] q);
  always @(posedge clk) q <= q + a + b + c;
endmodule
"""
# The model of a block RAM whose write clock is tied off is beyond the equivalence check.
ROM = """\
module core(input clk, input [7:0] at, key, output reg [7:0] q);
  (* ram_style = "block" *) reg [7:0] words[0:255];
  reg [7:0] word;
  integer i;
  initial for (i = 0; i < 256; i = i + 1) words[i] = (i * i * i * 7 + i * 13) >> 3;
  always @(posedge clk) word <= words[at];
  always @(posedge clk) q <= word ^ key;
endmodule
"""
SPACE = """\
extends: ice40
options: {synth.mapping: [default], synth.retime: null, synth.adders: [carry-save, tree],
  pnr.placer: null, pnr.density: null, pnr.timing_ripup: null, pnr.timing_weight: null}
seeds: 3
"""
# An ABC script that ties outputs low, which makes the core small and wrong.
BROKEN = "{% set abc %}strash; " + "".join(f"zeropo -N {n}; " for n in range(8)) + "if{% endset %}"


def listing(*candidates):
    class Listed(Strategy):
        def __init__(self, search):
            super().__init__(search)
            self.left = list(candidates)

        def ask(self):
            return self.left.pop(0) if self.left else None

    return Listed


def stored_trials(project):
    with closing(sqlite3.connect(project.folder / "results" / "athena.db")) as database:
        return database.execute("SELECT result_id, status FROM trials ORDER BY position").fetchall()


@pytest.fixture
def faulty_router(project, monkeypatch):
    """The real nextpnr, but for the seeds that are given a fault."""

    def install(faults):
        tool = find_tool("nextpnr-ice40")
        tool.install()
        cases = "".join(f'*"--seed {seed} "*) {fault};; ' for seed, fault in faults.items())
        text = f'#!/bin/sh\ncase "$*" in {cases}esac\nexec {shlex.join(tool.command)} "$@"\n'
        project.write("router", text).chmod(0o755)
        monkeypatch.setenv("ATHENA_NEXTPNR_ICE40", str(project.folder / "router"))

    return install


def test_a_search_beats_the_plain_run_and_its_snippet_repeats_the_winner(project):
    design = project.module(SUM)
    flags = ["--space", project.write("space.yaml", SPACE), "--jobs", 2, "--budget", 12]
    winner, *others = project.rows("optimize", design, *flags)
    report, plain = winner["search"], project.row("run", design)
    assert winner["winner"] and winner["pareto"] and not any(row["winner"] for row in others)
    assert winner["throughput_per_area"] == max(
        r["throughput_per_area"] or 0 for r in [winner, *others]
    )
    assert (report["baseline"], report["proof"]) == (plain["id"], "equivalence")
    assert report["gain"] == pytest.approx(
        winner["throughput_per_area"] / plain["throughput_per_area"] - 1
    )
    assert not winner["verified"]  # equivalence is no known answer
    (credit,) = report["credits"]
    assert (credit["option"], credit["value"]) == ("synth.adders", "tree")
    assert credit["area_change"] == pytest.approx(winner["area"] / plain["area"] - 1)
    assert credit["area_change"] < -0.2
    assert sorted(report["seed_spread"]["seeds"]) == [1, 2, 3]
    assert project.row("rank")["throughput_per_area"] == winner["throughput_per_area"]

    page = project.athena("optimize", design, *flags)
    assert "resuming" in page.stderr and ": trial " not in page.stderr
    assert page.stdout.index(winner["id"]) < page.stdout.index(plain["id"])
    assert report["snippet"] in page.stdout
    project.write(design, (project.folder / design).read_text() + report["snippet"])
    assert project.row("run", design, "--seed", winner["seed"])["id"] == winner["id"]


@pytest.mark.parametrize("has_vectors", [True, False])
def test_a_wrong_netlist_neither_wins_nor_ranks(project, monkeypatch, has_vectors):
    project.write("flows/fpga/mappings/broken.j2", BROKEN)
    monkeypatch.setenv("ATHENA_PATH", str(project.folder))
    wasteful = {"synth": {"enables": False}}
    design = project.toy(options=wasteful) if has_vectors else project.module(SUM)
    broken = Candidate({"synth.mapping": "broken", "synth.enables": True})
    found = athena.optimize(design, goal="area", strategy=listing(broken), explain=False)
    (wrong,) = (row for row in found.trials if row["changes"])
    assert wrong["area"] < found.baseline.area
    assert "its netlist" in wrong["unranked_reason"]
    assert found.winner.id == found.baseline.id == athena.Database().rank("area").id[0]
    assert found.proof == ("vectors" if has_vectors else "equivalence")
    assert found.winner.verified_by == ("vectors (rtl+netlist)" if has_vectors else None)
    assert found.pareto == [found.winner.id]
    assert "mapping=broken: the ice40 netlist" in found.warnings[0]
    resumed = athena.optimize(design, goal="area", strategy=listing(broken), explain=False)
    assert (resumed.winner.id, resumed.counts) == (found.winner.id, {"routed": 1, "unranked": 1})


def test_a_wrong_script_in_the_descriptor_does_not_win_either(project, monkeypatch):
    project.write("flows/fpga/mappings/broken.j2", BROKEN)
    monkeypatch.setenv("ATHENA_PATH", str(project.folder))
    design = project.module(SUM, options={"synth": {"mapping": "broken"}})
    found = athena.optimize(design, goal="area", stage="synth", budget=1)
    assert found.winner is None and "no netlist could be proved" in found.message
    assert athena.Database().rank("area").empty


def test_a_netlist_that_cannot_be_checked_does_not_win_and_is_not_condemned(project):
    design = project.module(ROM, options={"synth": {"bram": True}})
    once = {"goal": "area", "stage": "synth", "budget": 1}
    assert athena.optimize(design, set={"options.synth.mapping": "pack"}, **once).winner is None
    found = athena.optimize(design, **once)
    assert (found.winner.id, found.proof) == (found.baseline.id, None)
    assert "unproved" in found.warnings[-1]
    assert athena.Database().results().unranked_reason.isna().all()


def test_a_plain_run_that_timed_out_is_tried_again(project, faulty_router):
    design = project.module(SUM)
    athena.run(design, stage="synth")
    faulty_router({1: f'[ -f "{project.folder}/mended" ] || sleep 600'})
    assert athena.optimize(design, budget=1, timeout=1).baseline.status == "timeout"
    project.write("mended", "")
    assert athena.optimize(design, budget=1).gain == 0


def test_a_crash_or_a_hang_costs_only_its_trial(project, faulty_router, monkeypatch):
    monkeypatch.setattr(lab, "HUNG_SECONDS", 8)
    monkeypatch.setattr(lab, "HUNG_FACTOR", 1)
    faulty_router({2: "kill -SEGV $$", 3: "sleep 600"})
    seeds = listing(*(Candidate(seed=seed) for seed in (2, 3, 4)))
    found = athena.optimize(project.module(SUM), strategy=seeds, explain=False)
    outcomes = {row["seed"]: (row["status"], row["message"]) for row in found.trials}
    assert outcomes[1] == outcomes[4] == ("ok", None)
    assert outcomes[2][0] == "failed" and "Segmentation fault" in outcomes[2][1]
    assert outcomes[3][0] == "timeout" and "hung" in outcomes[3][1]


def test_pruned_trials_are_stored_without_a_frequency_and_do_not_rank(project, faulty_router):
    # The real tool's log, up to the router, and then a route that takes for ever.
    real = shlex.join(find_tool("nextpnr-ice40").command)
    faulty_router({3: f'{real} "$@" --no-route; sleep 600'})
    seen = []

    class Picky(listing(Candidate({"synth.adders": "tree"}), Candidate(seed=3))):
        def review(self, candidate, progress):
            seen.append(progress)
            return "no good" if candidate.options or progress.stage == "route" else None

    found = athena.optimize(project.module(SUM), goal="area", strategy=Picky, explain=False)
    assert [progress.stage for progress in seen] == ["synth", "synth", "place", "route"]
    assert seen[-1].placed_mhz > 0
    assert found.counts == {"routed": 1, "pruned after synthesis": 1, "pruned while routing": 1}
    pruned = project.rows("results", "--status", "pruned")
    assert [
        (r["message"], r["fmax_mhz"], "dropped" in r["empty_reasons"]["fmax_mhz"]) for r in pruned
    ] == [("no good", None, True)] * 2
    assert min(row["area"] for row in pruned) < found.winner.area
    assert project.row("rank", "--by", "area")["id"] == found.baseline.id


def test_a_killed_search_resumes_and_a_time_budget_ends_a_running_trial(project, faulty_router):
    mark = project.folder / "stuck"
    faulty_router({2: f'touch "{mark}"; sleep 600'})
    project.write("space.yaml", SPACE.replace("seeds: 3", "seeds: 2"))
    command = ["optimize", project.module(SUM), "--strategy", "exhaustive", "--space", "space.yaml"]
    process = subprocess.Popen([*ATHENA, *command], stderr=subprocess.DEVNULL)
    wait_until(mark.exists)
    process.send_signal(signal.SIGKILL)
    process.wait()
    before = stored_trials(project)
    assert [status for _, status in before] == ["ok", "ok"]

    with closing(sqlite3.connect("results/athena.db")) as database:
        (spent,) = database.execute("SELECT wall_seconds FROM searches").fetchone()
    done = project.athena(
        *command, "--budget", f"{spent + 3:.0f}s", "--no-explain", "--format", "json"
    )
    assert "resuming after 2 trials" in done.stderr
    assert stored_trials(project)[:2] == before
    assert done.rows[0]["search"]["counts"] == {"routed": 2, "cut short": 1}


def test_variants_are_searched_within_the_constraints(project):
    variants = {
        "wide": {"parameters": {"WIDTH": 16}, "block_bits": 16},
        "other": {"algorithm": "Other"},
        "with_ram": {"options": {"synth": {"bram": True}}},
        "unreadable": {"top": "missing"},
    }
    project.write("mine.py", MINE)
    command = ["optimize", project.module(SUM, variants=variants), "--variant", "all"]
    command += ["--goal", "throughput", "--strategy", "mine.py:EachVariant", "--no-explain"]
    done = project.athena(*command, "--format", "json")
    wide, narrow, unreadable = done.rows
    assert [row["variant"] for row in done.rows] == ["wide", "default", "unreadable"]
    assert (wide["pareto"], narrow["pareto"], unreadable["status"]) == (True, True, "failed")
    assert all(f"'{name}' is left out" in done.stderr for name in list(variants)[1:])
    assert wide["search"]["snippet"].startswith("variants:\n  wide:")
    assert project.rows(*command, "--max-area", narrow["area"])[0]["id"] == narrow["id"]
    failed = project.athena(*command, "--min-throughput", 1e6, status=1)
    assert f"no trial met the constraints: the least area was {narrow['area']:g}" in failed.stderr


MINE = """\
from athena.plugins import Candidate, Strategy

class EachVariant(Strategy):
    def ask(self):
        left = [Candidate(variant=name) for name in self.search.variants]
        return next((c for c in left if not self.search.trial_of(c)), None)
"""


def test_an_option_that_is_set_stays_fixed_and_area_needs_no_router(project):
    project.write("space.yaml", SPACE)
    settings = {"options.synth.adders": "chain"}
    found = athena.optimize(
        project.module(SUM), goal="area", stage="synth", space="space.yaml", set=settings
    )
    assert [row["options"]["synth"]["adders"] for row in found.trials] == ["chain"]
    assert "adders: chain" in found.snippet


def test_a_core_that_fails_its_vectors_is_not_searched(project):
    failed = project.athena("optimize", project.toy(parameters={"FAULT": "hangs"}), status=1)
    assert "no trial gave a result" in failed.stderr
    assert len(stored_trials(project)) == 1


@pytest.mark.parametrize(
    ("flags", "space", "expected"),
    [
        (["--budget", "soon"], None, "--budget soon: give a number of runs"),
        (["--budget", "0"], None, "above zero"),
        (["--max-area", "nan"], None, "--max-area"),
        (["--strategy", "gmu"], None, "Did you mean 'gmu1'?"),
        (["--strategy", "none.py:A"], None, "No such file"),
        (["--strategy", "json:JSONDecoder"], None, "derives from athena.plugins.Strategy"),
        (["--stage", "synth"], None, "this goal needs a frequency"),
        (["--target", "cyclonev"], None, "cyclonev has no router"),
        (["--set", "cycles_per_block=unknown"], None, "gives one as unknown"),
        (["--space", "none.yaml"], None, "none.yaml"),
        ([], "extends: ice41", "space.yaml:1: cannot extend the space 'ice41'. Did you mean"),
        ([], "extends: fpga\noptions:\n  synth.adder: [tree]", "space.yaml:3: unknown option"),
        (
            [],
            "extends: fpga\noptions:\n  pnr.density: [0.5, 2]",
            "space.yaml:3: 'pnr.density' must",
        ),
        (
            [],
            "extends: fpga\noptions:\n  synth.mapping: [pak]",
            "space.yaml:3: there is no mapping",
        ),
        ([], "extends: fpga\noptions:\n  pnr.placer: [hep]", "space.yaml:3: there is no placer"),
        ([], "extends: fpga\noptions:\n  synth.carry: []", "space.yaml:3:"),
        ([], "extends: fpga\noptions:\n  synth.bram: [true]", "space.yaml:3: results with and"),
        ([], "extends: fpga\nseed: 3", "space.yaml:2: unknown key 'seed'"),
    ],
)
def test_bad_input_is_refused_before_any_tool_runs(project, flags, space, expected):
    flags = ["--space", project.write("space.yaml", space).name] if space else flags
    assert expected in project.athena("optimize", project.counter(), *flags, status=2).stderr
    assert not (project.folder / "results").exists()


def test_a_space_reads_the_same_however_it_is_spelt(project):
    clean = "extends: ice40\noptions:\n  synth.carry: [true, false]\n  pnr.timing_weight: [20]\n"
    typed = "Extends: ice40\r\nOptions:\r\n\tsynth:\r\n\t\tCarry: [True, 'false']\r\n"
    typed += "\tPNR.Timing-Weight: '20'\r\n"
    spaces = [
        load_space("ice40", project.write("a.yaml", content))[0]
        for content in (clean, typed.encode("utf-16"))
    ]
    assert json.dumps(spaces[0].options) == json.dumps(spaces[1].options)
