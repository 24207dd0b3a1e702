"""Times the pinned WebAssembly nextpnr against a native build, on the same netlist, in turn.

Usage: python benchmarks/native.py FAMILY PROGRAM, such as ice40 /usr/bin/nextpnr-ice40.
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import athena

DESIGN = Path(__file__).with_name("cores") / "md5.yaml"
SEEDS = (1, 2, 3)


def layout(family, seed):
    (result,) = athena.run(DESIGN, target=family, seed=seed)
    return result.details["stages"][-1]["cpu_seconds"], result.fmax_mhz


def main():
    family, program = sys.argv[1:]
    variable, ratios = f"ATHENA_NEXTPNR_{family.upper()}", []
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"ATHENA_WORK": folder, "ATHENA_DB": f"{folder}/native.db"}
        for seed in SEEDS:
            os.environ.pop(variable, None)
            pinned = layout(family, seed)
            os.environ[variable] = program
            native = layout(family, seed)
            ratios.append(pinned[0] / native[0])
            print(f"seed {seed}: (CPU s, MHz) is {pinned} pinned and {native} native")
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"WebAssembly ÷ native CPU time: {geometric_mean(ratios):.2f} ({spread})")


if __name__ == "__main__":
    main()
