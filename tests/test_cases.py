"""Designs that make a naive flow hang, crash or report a wrong figure."""

import pytest
from support import FAMILIES

import athena


def case(project, folder, source, **keys):
    project.copy(f"cases/{folder}")
    return project.describe(source.rpartition("/")[2].partition(".")[0], [source], **keys)


def test_a_core_with_more_ports_than_pins_is_measured_without_its_harness(project):
    (result,) = athena.run(case(project, "too_many_io", "wide_block.v"))
    assert (result.stage, result.ffs, result.luts) == ("route", 128, 128)
    assert result.details["harness"]["ffs"] > 385
    assert result.fmax_mhz > 0


def test_logic_between_the_inputs_and_one_register_is_timed(project):
    (result,) = athena.run(case(project, "no_interior_path", "one_stage.v"))
    through_core = [step for step in result.details["critical_path"] if step["kind"] == "logic"]
    assert len(through_core) >= 10  # the adder's carry chain
    assert 50 < result.fmax_mhz < 300


def test_an_undriven_output_fails_by_name_and_never_ranks(project):
    (result,) = athena.run(case(project, "optimized_away", "lost_state.v"))
    assert result.status == "failed"
    assert result.message.startswith("lost_state.v:2: nothing drives output 'tag'")
    assert result.area is None
    assert athena.Database().rank("area").empty


def test_a_latch_is_named_timed_through_and_unranked(project):
    (result,) = athena.run(case(project, "inferred_latch", "key_select.v"))
    assert result.warnings[0].startswith("key_select.v:3: 'k' becomes 4 latches")
    assert "'k' becomes 4 latches" in result.unranked_reason
    # As slow as the same logic with a fourth key in place of the latch.
    text = (project.folder / "key_select.v").read_text().replace("11:0", "15:0")
    project.write("key_select.v", text.replace("[11:8];", "[11:8]; else k = keys[15:12];"))
    (plain,) = athena.run("design.yaml")
    assert result.fmax_mhz == pytest.approx(plain.fmax_mhz, rel=0.25)
    assert (result.ffs, plain.warnings) == (4, [])


def test_a_latch_that_the_clock_opens_fails(project):
    text = "module core(input clk, d, output reg q);\nalways @* if (!clk) q = d;\nendmodule"
    (result,) = athena.run(project.module(text))
    assert "'q' is a latch that a clock opens" in result.message


def test_a_carry_loop_fails_before_the_router_starts(project):
    (result,) = athena.run(case(project, "pnr_never_ends", "carry_ring.v"), timeout=60)
    assert result.status == "failed"
    assert "combinational loop runs through 'c'" in result.message
    assert "pnr" not in [stage["name"] for stage in result.details["stages"]]


def test_two_clocks_need_a_choice(project):
    design = case(project, "two_clocks", "split_domains.v")
    assert "2 clocks: bus_clk, core_clk" in project.athena("run", design, status=2).stderr


@pytest.mark.parametrize("family", FAMILIES)
def test_the_frequency_is_that_of_the_named_clock(project, family):
    design = case(project, "two_clocks", "split_domains.v")
    slow, fast = (
        athena.run(design, target=family, set={"clock": clock})[0]
        for clock in ("core_clk", "bus_clk")
    )
    assert slow.fmax_mhz < fast.fmax_mhz
    assert "core_clk alone" in slow.warnings[0]


def test_a_table_loads_and_its_edit_is_noticed(project):
    design = case(project, "readmem_relative", "rtl/table_walk.v")
    (before,) = athena.run(design, stage="synth")
    project.write("tables/box.hex", "\n".join(f"{value:x}" for value in range(16)))
    (after,) = athena.run(design, stage="synth")
    assert (before.ffs, after.ffs) == (4, 4)
    assert after.luts == 4 < before.luts  # the identity table leaves only the xor


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("assign q = 4'd5;", "every output (q) is a constant"),
        ("assign q[1:0] = a[1:0];", "2 of the 4 bits of output 'q'"),
        ("assign q = a + 1; assign q = ~a;", "'q' has several drivers"),
        ("wire [3:0] w = (w ^ a) + 1; assign q = w;", "combinational loop"),
    ],
)
def test_a_core_that_is_not_sound_gets_no_figure(project, body, expected):
    design = project.module(f"module core(input [3:0] a, output [3:0] q);\n{body}\nendmodule")
    (result,) = athena.run(design)
    assert (result.status, result.fmax_mhz, result.area) == ("failed", None, None)
    assert expected in result.message


def test_a_core_without_a_clock_is_timed_between_registers(project):
    text = "module core(input [15:0] a, b, output [15:0] q); assign q = a + b; endmodule"
    (result,) = athena.run(project.module(text))
    assert (result.ffs, result.luts) == (0, 16)
    assert 50 < result.fmax_mhz < 300


def test_a_clock_made_inside_the_core_withholds_the_frequency(project):
    text = """module core(input clk, input [3:0] a, output reg [3:0] q);
      reg half = 0;
      always @(posedge clk) half <= !half;
      always @(posedge half) q <= q + a;
    endmodule"""
    (result,) = athena.run(project.module(text, clock="clk"))
    assert (result.status, result.fmax_mhz, result.throughput_mbps) == ("ok", None, None)
    assert "clocked by half" in result.empty_reasons["fmax_mhz"]
    assert result.unranked_reason


def test_an_undriven_inner_net_keeps_a_result_out_of_the_ranking(project):
    text = """module core(input clk, input [3:0] a, output reg [3:0] q);
      wire [3:0] key;
      always @(posedge clk) q <= (q + a) ^ key;
    endmodule"""
    (result,) = athena.run(project.module(text), stage="synth")
    assert "core.v:2: nothing drives 'key'" in result.warnings[0]
    assert athena.Database().rank("area").empty


def test_a_latch_with_a_reset_still_holds_in_the_netlist(project):
    text = """module core(input clear, open, input [3:0] d, output reg [3:0] q);
      always @* if (clear) q = 4'h9; else if (open) q = d;
    endmodule"""
    project.write(
        "tb.v",
        """module tb; reg clear = 1, open = 0; reg [3:0] d = 3; wire [3:0] q;
          core u(clear, open, d, q);
          initial begin
            #1 clear = 0; #1 if (q != 9) $error;
            open = 1; #1 open = 0; #1 d = 4; #1 if (q != 3) $error; $finish;
          end
        endmodule""",
    )
    (result,) = athena.run(project.module(text, testbench="tb.v"), netlist=True)
    assert (result.verified_by, result.unranked_reason) == ("testbench (rtl+netlist)", None)
    assert "'q' becomes 4 latches" in result.warnings[0]


@pytest.mark.parametrize("suffix", ["v", "sv"])
def test_an_empty_module_is_a_black_box(project, suffix):
    text = """module sbox(x, y); input [3:0] x; output [3:0] y; endmodule
    module core(input clk, input [3:0] a, output reg [3:0] q);
      wire [3:0] y; sbox s(a, y); always @(posedge clk) q <= y + a;
    endmodule"""
    (result,) = athena.run(project.module(text, f"core.{suffix}"))
    assert result.message.startswith(f"core.{suffix}:1: module 'sbox' is empty")


def test_an_inner_tri_state_bus_is_a_multiplexer(project):
    text = """module core(input clk, s, input [3:0] a, b, output reg [3:0] q);
      wire [3:0] bus; assign bus = s ? a : 'bz; assign bus = !s ? b : 'bz;
      always @(posedge clk) q <= bus;
    endmodule"""
    (result,) = athena.run(project.module(text), stage="synth")
    assert (result.luts, result.warnings) == (4, [])
