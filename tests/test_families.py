"""Each family, on the real tools."""

import pytest
from support import FAMILIES

import athena

DEPTHS = {
    "small_lut_chain": ("DEPTH", 2, 8),
    "full_lut_chain": ("DEPTH", 2, 8),
    "carry_chain": ("WIDTH", 8, 64),
}
MEMORY = """module core(input clk, input write, input [7:0] at, d, output reg [7:0] q);
  reg [7:0] table_ [0:255];
  always @(posedge clk) if (write) table_[at] <= d; else q <= table_[at];
endmodule"""
MULTIPLIER = """module core(input clk, input [11:0] a, b, output reg [23:0] q);
  always @(posedge clk) q <= a * b;
endmodule"""


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("chain", DEPTHS)
def test_deeper_logic_is_slower(project, family, chain):
    project.copy("depth")
    design = project.describe(chain, [f"{chain}.v"])
    parameter, *sizes = DEPTHS[chain]
    shallow, deep = (
        athena.run(design, target=family, set={f"parameters.{parameter}": size})[0]
        for size in sizes
    )
    assert (shallow.message, deep.message) == (None, None)
    assert deep.fmax_mhz < 0.75 * shallow.fmax_mhz
    assert deep.area > shallow.area


@pytest.mark.parametrize("family", FAMILIES)
def test_a_hash_core_passes_as_a_netlist_and_routes(project, family):
    (result,) = athena.run(project.toy(), target=family, netlist=True)
    assert (result.message, result.stage) == (None, "route")
    assert result.verified_by == "vectors (rtl+netlist)"
    assert result.ffs == 24
    assert result.throughput_mbps == pytest.approx(32 * result.fmax_mhz / 5)
    assert result.throughput_per_area == pytest.approx(result.throughput_mbps / result.area)


@pytest.mark.parametrize(
    ("text", "option", "field"), [(MEMORY, "bram", "brams"), (MULTIPLIER, "dsp", "dsps")]
)
def test_hard_blocks_are_off_unless_asked_for_and_then_rank_apart(project, text, option, field):
    design = project.module(text, targets=["ecp5"])
    (logic,) = athena.run(design, stage="synth")
    (blocks,) = athena.run(design, stage="synth", set={f"options.synth.{option}": True})
    assert (getattr(logic, field), getattr(blocks, field)) == (0, 1)
    assert blocks.luts < logic.luts


def test_the_smallest_device_under_the_limit_is_chosen(project):
    design = project.counter(parameters={"WIDTH": 40})
    (roomy,) = athena.run(design)
    (tight,) = athena.run(design, set={"options.max_utilization": 0.04})
    (named,) = athena.run(design, target="ice40:hx8k")
    assert [r.device for r in (roomy, tight, named)] == ["iCE40HX1K", "iCE40HX4K", "iCE40HX8K"]


def test_a_core_too_large_for_the_device_says_by_how_much(project):
    design = project.module(MEMORY)
    (result,) = athena.run(design, target="ice40:hx1k")
    assert (result.status, result.stage, result.fmax_mhz) == ("failed", "synth", None)
    assert "the 1,280 of iCE40HX1K" in result.message
    assert result.ffs == 2056


def test_only_a_routed_result_has_a_frequency(project):
    (placed,) = athena.run(project.counter(), stage="place")
    assert (placed.status, placed.stage, placed.fmax_mhz) == ("ok", "place", None)
    assert placed.empty_reasons["fmax_mhz"] == "the run was asked to end after place"


def test_an_option_that_a_family_ignores_does_not_make_a_new_result(project):
    design = project.counter(targets=["ecp5"])
    (plain,) = athena.run(design, stage="synth")
    (spread,) = athena.run(design, stage="synth", set={"options.pnr.density": 0.5})
    assert plain.id == spread.id


@pytest.mark.parametrize("family", ["ice40", "ecp5", "gowin"])
def test_the_critical_path_is_told_in_the_designers_names(project, family):
    text = """module core(input clk, input [23:0] a, output reg [23:0] q);
      reg [23:0] near, far;
      always @(posedge clk) {near, far, q} <= {a, near + (near >> 3), ~far};
    endmodule"""
    (result,) = athena.run(project.module(text), target=family)
    signals = result.details["critical_signals"]
    assert (signals[0], signals[-1]) == ("near", "far")
    assert "near -> " in project.athena("show", result.id).stdout
