"""Searches sha256 on ice40 with one job and no replay: `default` for 10 minutes, `gmu1` for 30.

Usage: python benchmarks/live.py FOLDER [STRATEGY]. Each search has an empty cache and database
of its own in FOLDER. The report covers all that are there.
"""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from sqlalchemy import select
from strategy_report import time_to

from athena.search.goal import Goal
from athena.search.trial import Trial
from athena.store import schema
from athena.store.database import Store

BUDGETS = {"default": "10m", "gmu1": "30m"}
PHASES = {
    "global placement": r"HeAP Placer Time: ([\d.]+)s",
    "annealing": r"SA placement time ([\d.]+)s",
    "routing": r"Router\d time ([\d.]+)s",
}


def search(folder, strategy):
    places = {"ATHENA_WORK": str(folder / strategy), "ATHENA_DB": str(folder / f"{strategy}.db")}
    flags = ["--target", "ice40:hx4k", "--strategy", strategy, "--budget", BUDGETS[strategy]]
    command = [sys.executable, "-m", "athena", "optimize", "sha256", *flags, "--no-explain"]
    subprocess.run(command, env=os.environ | places, check=True)


def curve_of(database):
    """Each trial's end in CPU seconds, and its throughput per area."""
    query = select(schema.trials.c.record).order_by(schema.trials.c.position)
    curve, seconds = [], 0
    for trial in (Trial.from_record(row["record"]) for row in Store(database).rows(query)):
        seconds += trial.cpu_seconds
        curve.append((seconds, Goal().score(trial) or 0))
    return curve


def where_the_time_went(work, total):
    seconds = Counter()
    for file in work.glob("cache/*/stage.json"):
        stage = json.loads(file.read_text())
        if stage["name"] == "pnr":
            log, share = (
                (file.parent / "log").read_text(),
                stage["cpu_seconds"] / stage["wall_seconds"],
            )
            phases = {n: share * sum(map(float, re.findall(p, log))) for n, p in PHASES.items()}
            seconds.update(phases)
            seconds["the rest of nextpnr"] += stage["cpu_seconds"] - sum(phases.values())
        elif stage["name"] in ("synth", "sums"):
            seconds["synthesis"] += stage["cpu_seconds"]
        elif not re.match("netlist|export|modules", stage["name"]):  # the proof is not in the total
            seconds["checking the RTL"] += stage["cpu_seconds"]
    seconds["Athena"] = total - seconds.total()
    return ", ".join(f"{name} {spent / total:.0%}" for name, spent in seconds.most_common())


def main():
    folder = Path(sys.argv[1]).absolute()
    for name in sys.argv[2:] or BUDGETS:
        if not (folder / f"{name}.db").exists():
            search(folder, name)
    curves = {name: curve for name in BUDGETS if (curve := curve_of(folder / f"{name}.db"))}
    for name, curve in curves.items():
        total, best = curve[-1][0], max(score for _, score in curve)
        found = f"{best:.4f} ({best / curve[0][1] - 1:+.1%}) at {time_to(curve, best):.0f}"
        print(f"{name}: {found} of {total:.0f} CPU s, {len(curve)} trials")
        print(f"  {where_the_time_went(folder / name, total)}")
    if len(curves) == len(BUDGETS):
        reached = time_to(curves["default"], max(score for _, score in curves["gmu1"]))
        print(f"default matched gmu1 {f'after {reached:.0f} CPU s' if reached else 'never'}.")


if __name__ == "__main__":
    main()
