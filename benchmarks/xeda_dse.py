"""Runs Xeda's `dse` on Athena's own tools and harness, beside `athena optimize`.

Usage: python benchmarks/xeda_dse.py PYTHON FOLDER, where PYTHON has the package `xeda`.
Xeda runs until it stops by itself, or for a minute. Athena then gets the same CPU time.
FOLDER must be outside /tmp, which the WebAssembly nextpnr does not see.
"""

import json
import os
import resource
import shlex
import subprocess
import sys
from pathlib import Path

import athena
from athena.design.targets import choose_target
from athena.flow.fpga.area import count_usage
from athena.flow.netlist import Netlist
from athena.toolchain.tools import find_tool

CORES = Path(__file__).with_name("cores")
CASES = [
    ("present", "ice40", "iCE40HX1K-TQ144", "pcf_allow_unconstrained=true"),
    ("xtea", "ecp5", "LFE5U-12F-6BG381C", "lpf_allow_unconstrained=true"),
]
# Xeda has no variations of its own for nextpnr. It needs rip-up for its requests to matter.
VARIATIONS = {"seed": [1, 2, 3, 4], "tmg_ripup": [True, False]}
# Its command line cannot give a list of variations.
DSE = """
import json, sys
from xeda.flow_runner.dse import Dse
given = json.loads(sys.argv[1])
dse = Dse("fmax_optimizer", given["search"], variations=given["variations"], **given["limits"])
dse.run("nextpnr", design="design.json", flow_settings=given["flow"])
"""
# The pinned Yosys takes only -s and -V.
YOSYS = """#!/bin/sh
while [ $# -gt 0 ]; do
  case $1 in -V) exec {command} -V;; -s) script=$2;; -l|-L) log=$2;; esac
  shift
done
exec {command} -s "$script" > "${{log:-/dev/null}}"
"""


def install_commands(folder, family):
    router = find_tool(f"nextpnr-{family}")
    scripts = {
        "yosys": YOSYS.format(command=shlex.join(find_tool("yosys").command)),
        router.name: f'#!/bin/sh\nexec {shlex.join(router.command)} "$@"\n',
    }
    for name, text in scripts.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)


def run_xeda(python, folder, plain, part, setting):
    """Its best run's area, as Athena counts it, and frequency; and the CPU seconds of all."""
    harness = next(Path(plain.run_dir).glob("*-synth/harness.v")).read_text()
    kept_apart = f"(* keep_hierarchy *) {plain.design} core"
    (folder / "harness.v").write_text(harness.replace("athena_core core", kept_apart))
    sources = [str(CORES / f"{plain.design}.v"), "harness.v"]
    rtl = {"sources": sources, "top": "athena_harness", "clock": {"port": "athena_clk"}}
    (folder / "design.json").write_text(json.dumps({"name": plain.design, "rtl": rtl}))
    request = {
        "search": {"init_freq_low": 0.8 * plain.fmax_mhz, "init_freq_high": plain.fmax_mhz},
        "limits": {"max_workers": 1, "max_runtime_minutes": 1, "keep_optimal_run_dirs": True},
        "variations": VARIATIONS,
        "flow": [f"fpga.part={part}", setting, "clock.period=20"],
    }
    command = [python, "-c", DSE, json.dumps(request)]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with (folder / "log").open("w") as log:
        path = {"PATH": f"{folder}:{os.environ['PATH']}"}
        subprocess.run(command, cwd=folder, env=os.environ | path, stdout=log, stderr=log)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    results = (json.loads(file.read_text()) for file in folder.rglob("results.json"))
    mhz = max(result.get("Fmax") or 0 for result in results)
    netlist = json.loads(next(folder.rglob("netlist.json")).read_text())["modules"][plain.design]
    return count_usage(Netlist(netlist), choose_target(plain.target).target)["luts"], mhz, seconds


def main():
    python, home = sys.argv[1], Path(sys.argv[2]).absolute()
    print("| Core | Search | CPU seconds | Area | MHz | Over a plain run |\n|---|---|" + "--:|" * 4)
    for core, family, part, setting in CASES:
        folder, design = home / f"{core}-{family}", CORES / f"{core}.yaml"
        folder.mkdir(parents=True)
        install_commands(folder, family)
        os.environ |= {"ATHENA_WORK": str(home / "plain"), "ATHENA_DB": str(home / "plain.db")}
        (plain,) = athena.run(design, target=family)
        rows = {"Xeda": run_xeda(python, folder, plain, part, setting)}
        os.environ |= {"ATHENA_WORK": str(folder / "work"), "ATHENA_DB": str(folder / "athena.db")}
        budget, target = f"cpu:{rows['Xeda'][2]:.0f}s", f"{family}:{plain.device}"
        ours = athena.optimize(design, target=target, budget=budget, explain=False)
        rows["Athena"] = (ours.winner.area, ours.winner.fmax_mhz, ours.cpu_seconds)
        for name, (area, mhz, seconds) in rows.items():
            gain = mhz / area / (plain.fmax_mhz / plain.area) - 1
            cells = f"{seconds:.0f} | {area:g} | {mhz:.2f} | {gain:+.1%}"
            print(f"| {core}, {family} | {name} | {cells} |")


if __name__ == "__main__":
    main()
