"""Reading nextpnr's log and report."""

import json

from hypothesis import given
from hypothesis import strategies as st

from athena.design.targets import choose_target
from athena.flow.fpga.devices import Candidate
from athena.flow.fpga.report import read_report
from athena.flow.fpga.watch import ROUTER2_PATIENCE, RouterWatch


def verdicts(lines):
    choice = choose_target("ice40:hx1k")
    read = RouterWatch(Candidate(choice.device, 0.8), choice.target.packed_resources).reader()
    return [verdict for line in lines if (verdict := read(line).verdict)]


def router2_log(overused):
    return [f"Info:     iter={n} wires=99 overused={count} " for n, count in enumerate(overused, 1)]


def report_of(clocks, pins=("athena_clk",)):
    fmax = {net: {"achieved": mhz} for net, mhz in clocks.items()}
    return read_report(json.dumps({"fmax": fmax, "critical_paths": [], "utilization": {}}), pins)


@given(st.integers(1, ROUTER2_PATIENCE - 1))
def test_a_router_that_still_gains_is_left_alone(iterations_per_gain):
    assert not verdicts(router2_log(5000 - n // iterations_per_gain for n in range(1000)))


def test_a_stuck_router_is_stopped():
    found = verdicts(router2_log([900, 40, *[55] * ROUTER2_PATIENCE]))
    assert found == ["routing stopped converging, with 40 wires overused"]


def test_packing_past_the_limit_rejects_the_device():
    assert not verdicts(["Info: \t         ICESTORM_LC:    1024/   1280    80%"])
    assert (
        "80% of the 1,280" in verdicts(["Info: \t         ICESTORM_LC:    1025/   1280    80%"])[0]
    )


def test_the_frequency_is_the_main_clocks():
    clocks = {"athena_aux0$glb": 20.0, "$glbnet$athena_clk$in": 81.234}
    assert report_of(clocks, ("athena_clk", "athena_aux0")).fmax_mhz == 81.23
    assert report_of({}).fmax_mhz is None


def test_a_clock_is_stray_only_if_no_pin_explains_it():
    clocks = {"athena_clk": 80.0, "core.bus_clk": 200.0}
    assert report_of(clocks).stray_clocks == ("core.bus_clk",)
    assert report_of(clocks, ("athena_clk", "athena_aux0")).stray_clocks == ()
