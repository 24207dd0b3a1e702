"""Times `athena run` against the same tool commands run bare, in turns, on one machine.

Usage: python benchmarks/overhead.py [DESIGN] [--rounds N] [--target TARGET]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ATHENA = str(Path(sys.executable).with_name("athena"))


def timed(command: list[str], folder: Path) -> tuple[float, str]:
    places = {"ATHENA_WORK": str(folder / "work"), "ATHENA_DB": str(folder / "athena.db")}
    started = time.perf_counter()
    done = subprocess.run(command, env=os.environ | places, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")
    return seconds, done.stdout


def one_round(run: list[str], folder: Path) -> dict[str, float]:
    cold_seconds, printed = timed(run, folder)
    (result,) = json.loads(printed)
    # Each stage's folder holds its inputs, and the very commands that Athena ran.
    stages = sorted(shutil.copytree(result["run_dir"], folder / "bare").iterdir())
    bare_seconds = sum(timed([str(stage / "run.sh")], folder)[0] for stage in stages)
    (whole,) = json.loads(timed([ATHENA, "show", result["id"], "--format", "json"], folder)[1])
    tool_seconds = sum(stage["wall_seconds"] for stage in whole["details"]["stages"])
    return {
        "athena run, empty cache (s)": cold_seconds,
        "the same commands, bare (s)": bare_seconds,
        "ratio": cold_seconds / bare_seconds,
        # Free of the noise between two runs of one tool.
        "ratio to the same run's tools": cold_seconds / tool_seconds,
        "athena run, repeated (s)": timed(run, folder)[0],
        "athena --help (s)": median(timed([ATHENA, "--help"], folder)[0] for _ in range(5)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("design", nargs="?", default="sha256")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--target")
    arguments = parser.parse_args()
    target = ["--target", arguments.target] if arguments.target else []
    subprocess.run([ATHENA, "setup", *target], check=True, stdout=subprocess.DEVNULL)
    rounds = []
    for _ in range(arguments.rounds):
        with tempfile.TemporaryDirectory() as folder:
            run = [ATHENA, "run", arguments.design, *target, "--format", "json"]
            rounds.append(one_round(run, Path(folder)))
    for name in rounds[0]:
        values = [figures[name] for figures in rounds]
        print(
            f"{name:30} median {median(values):8.3f}   from {min(values):.3f} to {max(values):.3f}"
        )


if __name__ == "__main__":
    main()
