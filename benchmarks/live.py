"""Searches sha256 on ice40 with one job and no replay: `default` for 10 minutes, `gmu1` for 30.

Usage: python benchmarks/live.py FOLDER [STRATEGY]. Each search has an empty cache and database
of its own in FOLDER. One that has ended there is only reported.
"""

import os
import subprocess
import sys
from pathlib import Path

from sqlalchemy import select

from athena.search.goal import Goal
from athena.search.trial import Trial
from athena.store import schema
from athena.store.database import Store

BUDGETS = {"default": "10m", "gmu1": "30m"}


def search(folder, strategy):
    """The best throughput per area so far, against CPU seconds."""
    places = {"ATHENA_WORK": str(folder / strategy), "ATHENA_DB": str(folder / f"{strategy}.db")}
    command = ["optimize", "sha256", "--target", "ice40:hx4k", "--strategy", strategy]
    subprocess.run(
        [sys.executable, "-m", "athena", *command, "--budget", BUDGETS[strategy], "--no-explain"],
        env=os.environ | places,
        check=True,
    )
    query = select(schema.trials.c.record).order_by(schema.trials.c.position)
    curve, seconds, best = [], 0, 0
    for row in Store(places["ATHENA_DB"]).rows(query):
        trial = Trial.from_record(row["record"])
        seconds, best = seconds + trial.cpu_seconds, max(best, Goal().score(trial) or 0)
        curve.append((seconds, best))
    return curve


def main():
    folder = Path(sys.argv[1]).absolute()
    curves = {name: search(folder, name) for name in sys.argv[2:] or BUDGETS}
    for name, curve in curves.items():
        seconds, best = curve[-1]
        gain = best / curve[0][1] - 1
        print(f"{name}: {best:.4f} ({gain:+.1%}) after {len(curve)} trials, {seconds:.0f} CPU s")
    if len(curves) == len(BUDGETS):
        total, final = curves["gmu1"][-1]
        found = next(seconds for seconds, best in curves["gmu1"] if best >= final)
        reached = next((seconds for seconds, best in curves["default"] if best >= final), None)
        when = (
            f"after {reached:.0f} CPU s, {reached / total:.2f} of its time" if reached else "never"
        )
        print(f"gmu1 found its best after {found:.0f} CPU s. default matched it {when}.")


if __name__ == "__main__":
    main()
