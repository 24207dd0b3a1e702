"""Starts a tool that is packaged as a Python library. Run as a script, isolated from Athena.

Usage: launch.py FOLDERS PACKAGE FUNCTION ARGUMENT...
"""

import importlib
import os
import sys


def _run_yosys(arguments: list[str]) -> int:
    """pyosys has no command, so this stands in for `yosys -s SCRIPT` and `yosys -V`."""
    yosys = importlib.import_module("pyosys.libyosys")
    match arguments:
        case ["-s", script]:
            yosys.run_pass(f"script {script}")
        case ["-V"]:
            print(yosys.Globals.yosys_version_str)
        case _:
            print("usage: yosys -s SCRIPT | -V", file=sys.stderr)
            return 2
    return 0


def main() -> int:
    folders, package, function, *arguments = sys.argv[1:]
    sys.path[:0] = folders.split(os.pathsep)
    if package == "pyosys":
        return _run_yosys(arguments)
    return int(getattr(importlib.import_module(package), function)(arguments))


if __name__ == "__main__":
    sys.exit(main())
