"""Measured cycles for cores whose ports are their own."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TOY_VECTORS, rsp_text, toy_digest

import athena
from athena.verify.padding import pad

PORTS = {
    "in_valid": "~src_empty",
    "in_ready": {"port": "SRC_WAIT", "active": "low"},
    "in_data": "src_data",
    "in_last": "src_end",
    "in_bytes": "src_count",
    "out_valid": "done",
    "out_data": "digest",
}
# Like many SHA-2 cores: a pulse for each padded block, and a flag after each.
BLOCKWISE = """module core(input clk, rst, init, next, input [127:0] block,
                   output ready, output reg valid, output reg [15:0] digest);
  reg [127:0] held; reg [4:0] left;
  assign ready = left == 0;
  always @(posedge clk)
    if (rst) {left, valid} <= 0;
    else if (init || next) begin
      {held, left, valid} <= {block, 5'd16, 1'b0};
      if (init) digest <= 5381;
    end else if (!ready) begin
      digest <= digest * 33 ^ held[127:120];
      {held, left, valid} <= {held << 8, left - 5'd1, left == 1};
    end
endmodule"""
ADAPTER = """module fit(input clk, rst, in_valid, input logic [15:0] in_data, input [31:0] in_length,
                  output in_ready, out_valid, output [15:0] out_data);
  logic [31:0] sent;
  logic waits;
  wire [31:0] left = in_length - sent;
  assign in_ready = !waits;
  always @(posedge clk) if (rst || in_valid && in_ready) sent <= rst || left <= 2 ? 0 : sent + 2;
  toy %s core(.clock(clk), .reset_n(!rst), .src_empty(!in_valid), .src_end(left <= 2), .enable(1'b1),
      .src_data({in_data[7:0], in_data[15:8]}), .src_count(left > 2 ? 2'd2 : left[1:0]),
      .src_wait(waits), .done(out_valid), .digest({out_data[7:0], out_data[15:8]}));
endmodule"""  # noqa: E501


def vhdl_toy(project, **keys):
    project.copy("vhdl")
    project.write("toy.rsp", TOY_VECTORS)
    usual = {"interface": "hash", "vectors": "toy.rsp", "block_bits": 32, "cycles_per_block": None}
    return project.describe("toy", ["toy_hash.vhd"], **usual | keys)


def mapped(project, **keys):
    reset = {"port": "reset_n", "active": "low"}
    usual = {"reset": reset, "ports": PORTS, "tie": {"enable": 1}, "byte_order": "little"}
    return vhdl_toy(project, **usual | keys)


def test_ports_polarity_ties_and_byte_order(project):
    (result,) = athena.run(mapped(project), stage="synth", netlist=True)
    assert result.verified_by == "vectors (translated+netlist)"
    assert (result.cycles_per_block, result.cycles_source) == (2, "measured")


def test_the_translation_must_pass_the_vectors(project):
    done = project.athena("verify", mapped(project, generics={"start": 5380}), status=1)
    assert "the translated VHDL fails: toy.rsp:1: wrong digest" in done.stderr


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"tie": None}, "nothing would drive its input Enable"),
        ({"tie": {"enable": 2}}, "2 does not fit in the 1 bits of 'Enable'"),
        ({"tie": {"enable": 1, "src_end": 0}}, "two things would drive its input Src_End"),
        ({"ports": PORTS | {"in_dat": "x"}}, "no signal 'in_dat'. Did you mean 'in_data'?"),
        ({"ports": PORTS | {"in_data": "src_dat"}}, "no input 'src_dat'. Did you mean 'Src_Data'?"),
        ({"vectors": None}, "it lacks the output out_last"),
    ],
)
def test_a_mapping_that_cannot_work_is_explained(project, keys, expected):
    assert expected in project.athena("run", mapped(project, **keys), status=2).stderr


def test_the_driver_pads_for_a_core_that_takes_blocks(project):
    messages = [bytes(range(length)) for length in (0, 7, 8, 16, 40)]
    project.write("a.rsp", rsp_text(messages, lambda text: toy_digest(pad(text, "sha2", 128))))
    ports = {"in_start": "init", "in_continue": "next", "in_data": "block", "in_ready": "ready"}
    ports |= {"out_valid": "valid", "out_data": "digest", "busy": "~ready"}
    keys = {"interface": "hash", "vectors": "a.rsp", "padding": "sha2", "ports": ports}
    design = project.module(BLOCKWISE, block_bits=128, cycles_per_block=None, **keys)
    (result,) = athena.run(design, stage="verify")
    assert (result.verified, result.cycles_per_block, result.core_cycles_per_block) == (
        True,
        17,
        16,
    )
    assert result.properties["hardware_padding"] is False


def test_an_adapter_is_simulated_and_is_no_part_of_the_area(project):
    project.write("fit.sv", ADAPTER % "")
    (adapted,) = athena.run(vhdl_toy(project, adapter="fit.sv"), stage="synth", netlist=True)
    (direct,) = athena.run(mapped(project), stage="synth")
    assert (adapted.verified, adapted.cycles_per_block) == (True, 2)
    assert (adapted.luts, adapted.ffs) == (direct.luts, 17)
    assert "cycles include those of the adapter 'fit'" in adapted.warnings[0]


def test_an_adapter_must_hold_the_core_that_is_built(project):
    project.write("fit.sv", ADAPTER % "#(.start(5381))")
    done = project.athena(
        "verify", vhdl_toy(project, adapter="fit.sv", generics={"start": 1}), status=1
    )
    assert "the adapter uses 'Toy' with Start=5381" in done.stderr


@given(st.binary(max_size=300), st.sampled_from([("sha2", 512), ("sha2", 1024), ("md5", 512)]))
def test_length_padding_is_the_shortest_that_ends_in_the_length(message, rule):
    name, block_bits = rule
    padded, field = pad(message, name, block_bits), block_bits // 64
    assert len(padded) % (block_bits // 8) == 0
    assert field < len(padded) - len(message) <= field + block_bits // 8
    assert padded[:-field].rstrip(b"\0") == message + b"\x80"
    assert int.from_bytes(padded[-field:], "little" if name == "md5" else "big") == 8 * len(message)


@pytest.mark.parametrize(
    ("rule", "length", "tail"),
    [("sha3", 3, "86"), ("sha3", 2, "0680"), ("shake", 1, "1f0080"), ("keccak", 4, "01000080")],
)
def test_sponge_padding(rule, length, tail):
    assert pad(bytes(length), rule, 32).hex() == "00" * length + tail


def test_sha2_padding_is_the_standards():
    # FIPS 180-4, section 5.1.1
    assert pad(b"abc", "sha2", 512).hex() == "61626380" + "00" * 59 + "18"
