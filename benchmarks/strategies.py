"""Compares the strategies on small cores: best throughput per area against CPU seconds.

Usage: python benchmarks/strategies.py FOLDER. Trials are recorded in FOLDER as searches need
them, so the first run takes about two CPU hours and a repeat takes a minute.
"""

import argparse
import json
import os
import random
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as on the command line

from replay import ReplayLab
from strategy_report import plot, print_tables

from athena.campaign.jobs import Request
from athena.campaign.proof import prove
from athena.campaign.search_plan import Aim, plan_searches
from athena.flow.runner import Workshop
from athena.search.budget import Budget
from athena.search.conductor import Conductor
from athena.search.goal import Goal
from athena.search.plain import Random
from athena.store.database import Store

HERE = Path(__file__).parent
# The device of a plain run. xtea was kept out of all tuning.
DEVICES = {
    "present": {"ice40": "hx1k", "ecp5": "12k"},
    "md5": {"ice40": "hx4k", "ecp5": "12k"},
    "xtea": {"ice40": "hx1k", "ecp5": "12k"},
}
POOL = 24


class PooledRandom(Random):
    """`random`, with its first draws taken from one sample that the search seeds share."""

    def __init__(self, search):
        super().__init__(search)
        sampler = Random(replace(search, seed=1))
        self._pool = [sampler.ask() for _ in range(POOL)]
        self._random = random.Random(-search.seed - POOL)
        self._random.shuffle(self._pool)

    def ask(self):
        return self._pool.pop() if self._pool else super().ask()


# Each one's class and search seeds. gmu1 runs to its end, and the others get as long as it took.
STRATEGIES = {
    "gmu1": ("gmu1", (1, 2, 3)),
    "default": ("default", (1, 2, 3)),
    "random": (PooledRandom, (1, 2, 3)),
    "gmu1-seeds": ("gmu1-seeds", (1, 2, 3)),
    "exhaustive": ("exhaustive", (1,)),
    "Optuna TPE": (f"{HERE / 'tpe.py'}:Tpe", (1,)),
}

# To stay within the CPU time, these two run on one family.
ON_ICE40_ONLY = ("exhaustive", "Optuna TPE")


def search(folder, core, family, name, seed, budget):
    """Each trial's end in CPU seconds, its score, and what became of it."""
    space = folder / f"space-{core}-{family}.yaml"
    space.write_text(f"extends: {family}\n{(HERE / 'space.yaml').read_text()}")
    target = f"{family}:{DEVICES[core][family]}"
    request = Request(designs=[HERE / "cores" / f"{core}.yaml"], targets=[target], seed=seed)
    aim = Aim(goal=Goal(), strategy=STRATEGIES[name][0], budget=budget, space=space)
    (plan,) = plan_searches(request, aim)
    records = folder / f"trials-{core}-{family}.jsonl"
    store, workshop = Store(folder / "trials.db"), Workshop(folder)
    lab = ReplayLab(plan, store, workshop, records)
    Conductor(plan.search, plan.kind, budget, explains=False).conduct(lab, workers=1)
    curve, seconds = [], 0
    for trial in plan.search.trials:
        seconds += trial.cpu_seconds
        outcome = f"pruned {trial.progress.stage}" if trial.status == "pruned" else trial.status
        curve.append((seconds, Goal().score(trial) or 0, outcome, trial.candidate.describe()))
    if name == "default":
        in_time = [
            t
            for t, (end, *_) in zip(plan.search.trials, curve, strict=True)
            if end <= budget.amount
        ]
        best = Goal().best_first(in_time)[0]
        proof = prove(lab.tools.job_for(best.candidate), best.result_id, False, store, workshop)
        assert proof.method == "testbench", proof.problem
    return curve


def compare(folder, core, family, names):
    unlimited, curves = Budget(10_000, "runs"), {}
    for name in dict.fromkeys(["gmu1", *names]):
        is_skipped = name in ON_ICE40_ONLY and family != "ice40"
        for seed in () if is_skipped else STRATEGIES[name][1]:
            budget = unlimited
            if name != "gmu1":
                budget = Budget(curves["gmu1"][str(seed)][-1][0], "CPU seconds")
            curve = search(folder, core, family, name, seed, budget)
            curves.setdefault(name, {})[str(seed)] = curve
    (folder / f"curves-{core}-{family}.json").write_text(json.dumps(curves))
    return curves


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cores", nargs="+", default=list(DEVICES))
    parser.add_argument("--families", nargs="+", default=["ice40", "ecp5"])
    parser.add_argument("--strategies", nargs="+", default=list(STRATEGIES))
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    folder = given.folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(given.jobs) as pool:
        pending = {
            pair: pool.submit(compare, folder, *pair, given.strategies)
            for pair in product(given.cores, given.families)
        }
        curves = {pair: future.result() for pair, future in pending.items()}
    print_tables(curves)
    plot(curves, folder / "strategies.svg")
    print(f"\nThe plot is {folder / 'strategies.svg'}")


if __name__ == "__main__":
    main()
