"""The strategies and the conductor, on an invented landscape whose best point is known."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from athena.design.targets import choose_target
from athena.model.errors import AthenaError, InputError
from athena.model.options import Options
from athena.plugins import Candidate, EarlierRun, Goal, Progress, Search, Strategy, Trial
from athena.search import explain
from athena.search.budget import Budget
from athena.search.conductor import Conductor
from athena.search.registry import find_strategy
from athena.search.space import load_space, space_files

# Against the space's expectations, `speed` is the smallest here, and packing does harm.
AREAS = {"speed": 0.7, "pack": 1.1, "repack": 1.1, "pack-speed": 1.1}
DEFAULTS = Options.model_validate({"pnr": {"placer": "heap", "router": "router1"}})


def new_search(goal=None, variants=("default",), earlier=(), seed=1, **space_keys):
    return Search(
        goal=goal or Goal(),
        seed=seed,
        space=load_space("ice40")[0].model_copy(update=space_keys),
        target=choose_target("ice40").target,
        defaults=dict.fromkeys(variants, DEFAULTS),
        earlier=earlier,
    )


class Landscape:
    """Synthesis takes 2 s, placement 6 s and routing 4 s. `adders` changes no netlist."""

    def __init__(self, slow_route=lambda candidate: False, fails=lambda candidate: False):
        self.runs, self.slow_route, self.fails = [], slow_route, fails

    def stop(self):
        pass

    def figures(self, candidate):
        mapping = candidate.options.get("synth.mapping", "default")
        scale = 2 if candidate.variant == "x2" else 1
        netlist = f"{candidate.variant} {mapping} {candidate.options.get('synth.retime')}"
        area = 1000 * AREAS.get(mapping, 1) * scale * (1.2 if "True" in netlist else 1)
        noise = random.Random(f"{netlist} {candidate.seed}").gauss(0, 2)
        progress = Progress(
            stage="synth",
            area=area,
            depth=10,
            netlist=netlist,
            bits_per_cycle=8 * scale**1.2,
            latency_cycles=20 / scale,
        )
        return progress, round(100 + noise, 2)

    def run(self, candidate, supervision):
        is_new = all(run.synthesis != candidate.synthesis for run in self.runs)
        self.runs.append(candidate)
        trial = Trial(candidate=candidate, result_id=str(len(self.runs)), status="pruned")
        if self.fails(candidate):
            return replace(trial, status="failed", failed_stage="synth", cpu_seconds=1)
        progress, mhz = self.figures(candidate)
        trial = replace(trial, synthesis_seconds=2)
        end = 1000 if self.slow_route(candidate) else 10
        for stage, seconds in [("synth", 0), ("place", 6), *(("route", s) for s in range(7, end))]:
            now = replace(progress, stage=stage, layout_seconds=seconds)
            now = replace(now, placed_mhz=0.9 * mhz) if seconds else now
            if reason := supervision.review(now):
                return replace(
                    trial, progress=now, message=reason, cpu_seconds=2 * is_new + seconds
                )
        return replace(
            trial,
            status="ok",
            can_rank=True,
            fmax_mhz=mhz,
            progress=replace(now, layout_seconds=end),
            cpu_seconds=2 * is_new + end,
        )


def conducted(strategy, search, budget=10_000, lab=None, workers=1, explains=False):
    lab = lab or Landscape()
    conductor = Conductor(search, find_strategy(strategy), Budget.read(budget), explains=explains)
    conductor.conduct(lab, workers)
    return lab.runs


def test_gmu1_takes_the_published_steps():
    plan = load_space("ice40")[0].gmu1
    plan = plan.model_copy(update={"goals": {"only": {}}, "steps_percent": [10, 2], "seeds": 2})
    search = new_search(gmu1=plan)
    achieved = iter([100, 104, 103, 101, 106, 105, 102, 103, 104])

    class Scripted(Landscape):
        def figures(self, candidate):
            return super().figures(candidate)[0], next(achieved)

    runs = conducted("gmu1", search, lab=Scripted())
    other = search.seeds[1]
    assert [
        (run.options.get("pnr.frequency_mhz"), "pnr.timing_weight" in run.options, run.seed)
        for run in runs
    ] == [
        (None, False, 1),  # the baseline, which its own first step then repeats for nothing
        (110, False, 1),
        (114.4, False, 1),  # again, since that gained
        (114.4, True, 1),
        (114.4, True, other),
        (116.6, True, other),
        (108.12, False, 1),  # the next step, from the best of all
        (108.12, True, 1),
        (108.12, True, other),
    ]
    assert all(run.options["pnr.timing_ripup"] for run in runs[1:])


def test_gmu1_makes_the_same_runs_in_parallel_and_after_an_interruption():
    alone = conducted("gmu1", new_search())
    assert {run.options.get("synth.mapping") for run in alone[:3]} == {None, "pack", "speed"}
    assert set(conducted("gmu1", new_search(), workers=3)) == set(alone)
    search = new_search()
    assert [*conducted("gmu1", search, budget=11), *conducted("gmu1", search)] == alone


def test_the_second_form_tries_every_seed_with_every_goal():
    runs = conducted("gmu1-seeds", new_search(seeds=4))
    tried = sorted((run.seed, run.options.get("synth.mapping", "")) for run in runs)
    assert tried == [(seed, goal) for seed in (1, 2, 3, 4) for goal in ("", "pack", "speed")]


@pytest.mark.parametrize("strategy", ["exhaustive", "random"])
def test_a_small_space_is_run_once_through_and_the_search_ends(strategy):
    options = {
        "synth.carry": [True, False],
        "synth.wide_luts": [False, True],  # iCE40 has none
        "pnr.placer": ["heap", "sa"],
        "pnr.timing_weight": [None, 30],  # idle with sa
    }
    runs = conducted(strategy, new_search(variants=("default", "x2"), options=options, seeds=2))
    assert len(runs) == len(set(runs)) == 2 * 3 * 2 * 2


def test_random_follows_the_seed():
    first, again, other = (conducted("random", new_search(seed=s), budget=8) for s in (1, 1, 2))
    assert first == again
    assert [run.options for run in first] != [run.options for run in other]


@pytest.mark.parametrize("workers", [1, 3])
def test_default_finds_the_best_against_its_expectations_and_then_tries_seeds(workers):
    search = new_search()
    runs = conducted("default", search, budget=40, workers=workers)
    assert len(runs) == len(set(runs)) == 40
    assert search.best.area == 700
    assert len({run.seed for run in runs if run.options.get("synth.mapping") == "speed"}) >= 5


def test_default_drops_poor_trials_early_and_routes_no_netlist_under_two_names():
    search = new_search()
    conducted("default", search, budget=40)
    dropped = [trial for trial in search.trials if trial.status == "pruned"]
    assert {trial.progress.stage for trial in dropped} == {"synth", "place"}
    placed = {
        (trial.candidate.synthesis, trial.progress.netlist)
        for trial in search.trials
        if trial.progress.stage != "synth"
    }
    assert len(placed) == len({netlist for _, netlist in placed})
    best = search.goal.score(search.best)
    assert all(8 * Landscape().figures(t.candidate)[1] / t.area < 1.03 * best for t in dropped)


def test_default_stops_a_hopeless_route():
    search, lab = new_search(), Landscape(slow_route=lambda run: run.seed != 1)
    conducted("default", search, budget=30, lab=lab)
    slow = [t for t in search.trials if t.candidate.seed != 1 and t.progress.stage == "route"]
    assert slow
    assert all(trial.status == "pruned" and trial.cpu_seconds < 200 for trial in slow)


@pytest.mark.parametrize("strategy", ["default", "gmu1", "exhaustive", "random"])
def test_a_search_goes_on_when_the_plain_run_fails(strategy):
    search = new_search()
    conducted(strategy, search, 12, Landscape(fails=lambda run: not run.synthesis.options))
    assert search.trials[0].status == "failed"
    assert search.best


@pytest.mark.parametrize(
    ("goal", "variant"),
    [
        (Goal("tpa"), "x2"),
        (Goal("throughput"), "x2"),
        (Goal("area"), "default"),
        (Goal("throughput", max_area=1000), "default"),
        (Goal("area", min_throughput=1500), "x2"),
    ],
)
def test_the_goal_and_its_constraints_choose_the_variant(goal, variant):
    search = new_search(goal, variants=("default", "x2"))
    conducted("default", search, budget=30)
    assert search.best.candidate.variant == variant
    if goal.name != "throughput":
        assert search.best.candidate.options["synth.mapping"] == "speed"
    too_large = [t for t in search.trials[1:] if t.area > (goal.max_area or t.area)]
    assert all(trial.progress.stage == "synth" for trial in too_large)


def earlier_runs(core, variant=None, is_same_algorithm=False):
    plain = new_search().settings_of(Candidate())
    return [
        EarlierRun(
            core=core,
            variant=variant,
            is_same_algorithm=is_same_algorithm,
            settings=plain | {"synth.mapping": mapping},
            seed=7,
            area=500 * AREAS.get(mapping, 1),
            fmax_mhz=50,
        )
        for mapping in ("default", "pack", "speed", "repack")
    ]


@pytest.mark.parametrize(
    ("earlier", "seed"),
    [
        (earlier_runs("this", variant="default"), 7),
        (earlier_runs("twin", is_same_algorithm=True), 1),
        ([run for core in "abcdefgh" for run in earlier_runs(core)], 1),
    ],
)
def test_default_starts_from_what_the_database_knows(earlier, seed):
    assert conducted("default", new_search(), budget=2)[1].options["synth.mapping"] != "speed"
    first = conducted("default", new_search(earlier=earlier), budget=2)[1]
    assert (first.options["synth.mapping"], first.seed) == ("speed", seed)


def test_the_explanation_comes_from_runs_within_the_budget():
    search = new_search()
    assert len(conducted("default", search, budget=30, explains=True)) == 30
    sample = explain.seed_sample(search, search.best)
    assert [trial.candidate.seed for trial in sample[:3]] == search.seeds[:3]
    credit = explain.credits(search, search.best)[0]
    assert (credit.option, credit.value) == ("synth.mapping", "speed")
    assert credit.area_change == pytest.approx(-0.3)
    assert 1 + credit.gain == pytest.approx((1 + credit.frequency_change) / 0.7)


def test_an_idle_option_earns_nothing_and_survivors_alone_make_no_spread():
    search = new_search(options={"synth.adders": ["tree"]}, seeds=6)
    conducted("exhaustive", search)
    winner = replace(search.best, candidate=search.resolve(Candidate({"synth.adders": "tree"})))
    assert [credit.gain for credit in explain.credits(search, winner)] == [0]
    assert len(explain.seed_sample(search, winner)) == 6
    for position, size in ((4, 3), (2, 0)):
        seeded = replace(winner.candidate, seed=search.seeds[position])
        search.record(replace(search.trial_of(seeded), status="pruned"))
        assert len(explain.seed_sample(search, winner)) == size


def test_a_share_that_was_not_measured_is_empty():
    search = new_search(options={"synth.mapping": ["speed"], "synth.retime": [True]})
    conducted("exhaustive", search, budget=2)
    credits = explain.credits(search, search.best)
    assert [(credit.gain, "budget" in credit.empty_reason) for credit in credits] == [
        (None, True)
    ] * 2


def test_a_cpu_budget_starts_nothing_once_it_is_spent():
    search = new_search()
    conducted("random", search, budget="cpu:1m")
    spent = [trial.cpu_seconds for trial in search.trials]
    assert sum(spent[:-1]) < 60 <= sum(spent) + 0.1


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (lambda: Candidate({"synth.mappin": "pack"}), "Did you mean 'synth.mapping'"),
        (lambda: Candidate({"pnr.density": 7}), "pnr.density=7"),
        (lambda: Candidate(variant="x9"), "the variant 'x9'"),
        (lambda: Candidate(seed="one"), "the seed 'one'"),
        (lambda: {"seed": 2}, "not a Candidate"),
        (lambda: 1 / 0, r"test_strategies.py:\d+: ZeroDivisionError"),
    ],
)
def test_a_faulty_strategy_is_named_as_the_cause(answer, expected):
    class Faulty(Strategy):
        def ask(self):
            return answer()

    with pytest.raises(AthenaError, match=expected):
        conducted(Faulty, new_search())


@given(st.lists(st.tuples(st.integers(1, 8), st.integers(1, 8)), max_size=12))
def test_the_pareto_front_is_every_point_that_no_other_beats(points):
    sample = Landscape().figures(Candidate())[0]
    trials = [
        Trial(
            candidate=Candidate(),
            result_id="",
            status="ok",
            can_rank=True,
            fmax_mhz=mhz,
            progress=replace(sample, area=area),
        )
        for area, mhz in points
    ]
    front = [(trial.area, trial.fmax_mhz) for trial in Goal().pareto_front(trials)]
    unbeaten = {
        p for p in points if not any(q != p and q[0] <= p[0] and q[1] >= p[1] for q in points)
    }
    assert front == sorted(unbeaten)
    figures = [Goal("latency-area").figure(t) for t in Goal("latency-area").best_first(trials)]
    assert all(a <= b * (1 + 1e-12) for a, b in pairwise(figures))
    assert sorted(figures) == pytest.approx(sorted(20_000 / mhz * area for area, mhz in points))


@given(
    st.integers(0, 99),
    st.integers(1, 59),
    st.sampled_from(["{}h{}m", "{} H {} min", "{}hours{}minutes"]),
)
def test_times_add_up(hours, minutes, form):
    text = form.format(hours, minutes)
    assert Budget.read(text) == Budget(3600 * hours + 60 * minutes, "seconds")
    assert Budget.read(f"cpu:{text}") == Budget(3600 * hours + 60 * minutes, "CPU seconds")


@given(st.text("0123456789hms.,:-+ e²cpu", max_size=8))
def test_a_budget_is_above_zero_or_refused(text):
    try:
        assert Budget.read(text).amount > 0
    except InputError as error:
        assert "--budget" in str(error)


@pytest.mark.parametrize("name", space_files())
def test_each_bundled_space_offers_only_what_its_family_has(name):
    space, target = load_space(name)[0], choose_target("ecp5" if name == "fpga" else name).target
    assert set(space.options.get("pnr.placer") or ()) <= set(target.placers)
    assert not space.options.get("pnr.density") or target.has_density
    assert not {"synth.bram", "synth.dsp"} & set(space.options)  # they rank apart
