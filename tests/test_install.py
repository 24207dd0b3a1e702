"""Athena as a package, away from its checkout."""

import json
import subprocess
import sys

from support import ROOT


def test_an_installed_wheel_runs_a_bundled_design_in_an_empty_folder(project, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site]
    subprocess.run([*install, ROOT], check=True)
    program = (
        f"import sys; sys.path.insert(0, {str(site)!r}); import athena.cli; "
        "assert athena.__file__.startswith(sys.path[0]); athena.cli.main()"
    )
    command = [
        sys.executable,
        "-c",
        program,
        "run",
        "sha256",
        "--stage",
        "synth",
        "--format",
        "json",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)[0]["verified"]
    assert (project.folder / "results" / "athena.db").is_file()
