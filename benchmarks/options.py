"""Measures what each option does on its own: area, frequency and time against the defaults.

Usage: python benchmarks/options.py [FOLDER]. Run again with the same FOLDER, it resumes.
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import athena

CORES = Path(__file__).with_name("cores")
TUNING_CORES = ("speck", "present", "md5")
FAMILIES = ("ice40", "ecp5")
SEEDS = (1, 2)
CHANGES = [
    *({"synth.adders": name} for name in ("tree", "chain")),
    *(
        {"synth.mapping": name}
        for name in ("area", "speed", "direct", "direct-area", "pack", "repack", "pack-speed")
    ),
    {"synth.wide_luts": True},
    {"synth.wide_luts": True, "synth.mapping": "pack"},
    {"synth.carry": False},
    {"synth.enables": False},
    {"synth.retime": True},
    {"pnr.timing_weight": 30},
    {"pnr.criticality_exponent": 5},
    {"pnr.density": 0.6},
    {"pnr.timing_ripup": True, "pnr.frequency_mhz": 500},
    {"pnr.router": "router2"},
    {"pnr.placer": "static"},
    {"pnr.placer": "sa"},
]


def measure(core, target, change):
    """The results of each seed, or None if the family ignores one of the options."""
    settings = {f"options.{key}": value for key, value in change.items()}
    results = [
        athena.run(CORES / f"{core}.yaml", target=target, set=settings, seed=seed, timeout=120)[0]
        for seed in SEEDS
    ]
    used = results[0].options
    is_used = all(used[key.split(".")[0]][key.split(".")[1]] == change[key] for key in change)
    return results if is_used else None


def figures(results):
    stages = (stage for result in results for stage in result.details["stages"])
    seconds = sum(stage["cpu_seconds"] for stage in stages if stage["name"] in ("synth", "pnr"))
    return results[0].area, geometric_mean(result.fmax_mhz for result in results), seconds


def percent(ratio):
    return f"{ratio - 1:+.0%}".replace("-", "−") if abs(ratio - 1) >= 0.005 else "0"


def main():
    from concurrent.futures import ThreadPoolExecutor

    folder = Path(sys.argv[1] if sys.argv[1:] else tempfile.mkdtemp(prefix="athena-options-"))
    os.environ |= {"ATHENA_WORK": str(folder), "ATHENA_DB": str(folder / "options.db")}
    pairs = [(core, family) for family in FAMILIES for core in TUNING_CORES]
    with ThreadPoolExecutor(2) as pool:
        plain = dict(zip(pairs, pool.map(lambda pair: measure(*pair, {}), pairs), strict=True))
        pending = [
            [pool.submit(measure, c, f"{f}:{plain[c, f][0].device}", change) for c, f in pairs]
            for change in CHANGES
        ]
        heading = [f"{core}, {family}" for core, family in pairs]
        print("| Option |", " | ".join([*heading, "Mean", "Area", "MHz", "Time"]), "|")
        print("|---|" + "--:|" * (len(pairs) + 4))
        for change, futures in zip(CHANGES, pending, strict=True):
            cells, ratios = [], []
            for pair, future in zip(pairs, futures, strict=True):
                if (results := future.result()) is None:
                    cells.append("")
                elif not all(result.fmax_mhz for result in results):
                    cells.append("fails")
                else:
                    now, before = figures(results), figures(plain[pair])
                    area, mhz, seconds = (a / b for a, b in zip(now, before, strict=True))
                    ratios.append((mhz / area, area, mhz, seconds))
                    cells.append(percent(mhz / area))
            *means, time = map(geometric_mean, zip(*ratios, strict=True))
            name = ", ".join(f"`{key}: {str(value).lower()}`" for key, value in change.items())
            print("|", " | ".join([name, *cells, *map(percent, means), f"×{time:.1f}"]), "|")
            sys.stdout.flush()


if __name__ == "__main__":
    main()
