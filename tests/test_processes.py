"""Limits, interruptions and broken tools. Fake tools stand in here, to inject the faults."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pytest
from support import ATHENA, wait_until

from athena.toolchain.process import Limits, run_process


@pytest.fixture
def router(project, monkeypatch):
    """Replaces nextpnr by a shell script."""

    def install(body):
        version = 'case "$1" in --version) echo "nextpnr-ice40 (Version 0.11)"; exit;; esac'
        script = project.write("router", f"#!/bin/sh\n{version}\n{body}\n")
        script.chmod(0o755)
        monkeypatch.setenv("ATHENA_NEXTPNR_ICE40", str(script))

    return install


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_stopping_athena_stops_its_tools_and_keeps_the_database(project, router, stop):
    design = project.counter()
    earlier = project.row("run", design)
    pids = project.folder / "pids"
    router(f'trap "" INT TERM HUP; sleep 600 & echo $$ $! > "{pids}"; wait')
    command = subprocess.Popen([*ATHENA, "run", design], stderr=subprocess.PIPE, text=True)
    tools = wait_until(lambda: pids.exists() and pids.read_text().split())
    command.send_signal(stop)
    printed = command.communicate(timeout=60)[1]
    wait_until(lambda: all(is_gone(int(pid)) for pid in tools))
    assert "Traceback" not in printed
    assert command.returncode == (130 if stop in (signal.SIGINT, signal.SIGTERM) else -stop)
    with closing(sqlite3.connect("results/athena.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert project.rows("results") == [earlier]


def test_a_timeout_is_stored_but_not_cached(project, router):
    design = project.counter()
    project.athena("run", design, "--stage", "synth")
    router(f'echo started >> "{project.folder}/starts"; sleep 600')
    for _ in range(2):
        result = project.row("run", design, "--timeout", 1, status=1)
    assert (result["status"], result["fmax_mhz"], result["ffs"]) == ("timeout", None, 8)
    assert (project.folder / "starts").read_text().count("started") == 2
    assert len(project.rows("results", "--status", "timeout")) == 1


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("kill -SEGV $$", "the tool was killed: Segmentation fault"),
        ("exit 0", "ended without writing its output"),
        ("echo '{\"fmax\": {' > report.json", "ended without writing its output"),
        ("echo 'ERROR: no luck'; exit 1", "no luck"),
    ],
)
def test_a_failing_tool_gives_a_stored_failure(project, router, body, expected):
    router(body)
    result = project.row("run", project.counter(), status=1)
    assert (result["status"], result["stage"], result["fmax_mhz"]) == ("failed", "synth", None)
    assert expected in result["message"]


def test_a_stuck_route_moves_on_to_the_next_die(project, router):
    stuck = 'for n in $(seq 400); do echo "Info:  iter=$n wires=9 overused=7"; done; sleep 600'
    router(f"echo Info: Routing..; {stuck}")
    result = project.row("run", project.counter(), status=1)
    # The HX8K is the same die again.
    assert (result["device"], result["stage"]) == ("iCE40HX4K", "place")
    assert "routing stopped converging, with 7 wires overused" in result["message"]


def test_the_memory_limit_counts_children(tmp_path):
    hog = "import time; block = b'x' * 400_000_000; time.sleep(600)"
    command = ["sh", "-c", '"$0" -c "$1" & wait', sys.executable, hog]
    outcome = run_process(command, tmp_path, tmp_path / "log", Limits(120, memory_gb=0.2))
    assert outcome.ending == "memory"


def test_doctor_shows_what_is_there_and_what_to_do(project, router, monkeypatch):
    assert {row["status"] for row in project.rows("doctor", "--target", "ice40")} == {"ok"}
    router("")
    monkeypatch.setenv("ATHENA_TOOLS_DIR", "nothing here")
    monkeypatch.setenv("ATHENA_VERILATOR", "/no/such/verilator")
    tools = {row["tool"]: row for row in project.rows("doctor", status=1)}
    assert tools["nextpnr-ice40"]["source"] == str(project.folder / "router")
    assert "athena setup --target ecp5" in tools["nextpnr-ecp5"]["advice"]
    assert "no such program" in tools["verilator"]["advice"]


def test_a_yosys_that_is_too_old_is_refused(project, monkeypatch):
    script = project.write("yosys", "#!/bin/sh\necho 'Yosys 0.23 (git sha1 7ce5011c24b)'\n")
    script.chmod(0o755)
    monkeypatch.setenv("ATHENA_YOSYS", str(script))
    assert "is too old" in project.athena("run", project.counter(), status=2).stderr
