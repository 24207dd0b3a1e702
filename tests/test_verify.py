"""The hash driver, on a core whose answers and cycle counts are known exactly."""

import pytest
from support import TOY_VECTORS, toy_digest

import athena


@pytest.mark.parametrize("pause", [0, 3, 9])
def test_cycles_are_measured(project, pause):
    check = project.row("verify", project.toy(parameters={"PAUSE": pause}))
    assert (check["verified"], check["vectors_passed"]) == (True, 14)
    assert check["cycles_per_block"] == 2 + pause
    assert check["core_cycles_per_block"] == (pause or None)
    # One cycle to raise out_valid and two digest words, less the word that the last block lacks.
    assert check["overhead_cycles"] == 2


def test_short_messages_get_rows_of_their_own(project):
    (result,) = athena.run(project.toy(), stage="synth")
    cycles = {row.message_bytes: row.message_cycles for row in result.measurements}
    assert cycles == {None: None, 16: 4 * 5 + 3, 64: 16 * 5 + 3, 1536: 384 * 5 + 3}


def test_a_wrong_digest_stops_the_run_and_names_the_vector(project):
    design = project.toy()
    right = toy_digest(bytes(range(7, 12))).hex()
    project.write("toy.rsp", TOY_VECTORS.replace(f"MD = {right}", "MD = 0bad"))
    result = project.row("run", design, status=1)
    assert (result["status"], result["failed_stage"]) == ("failed", "verify")
    assert (result["verified"], result["area"]) == (False, None)
    assert result["message"].startswith("toy.rsp:21: wrong digest for vector 'Len = 40'")
    assert f"expected 0bad, got {right}" in result["message"]
    assert project.row("results")["message"] == result["message"]


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("reads_past_end", "wrong digest for vector 'Len = 8'"),
        ("no_reset", "wrong digest for vector 'Len = 0'"),
        ("ignores_valid", "under random stalls"),
        ("ignores_ready", "while out_ready was low"),
        ("hangs", "neither took nor gave a word"),
        ("no_last", "without ever raising out_last"),
    ],
)
def test_a_breach_of_the_interface_fails(project, fault, expected):
    done = project.athena("verify", project.toy(parameters={"FAULT": fault}), status=1)
    assert expected in done.stderr


def test_a_wrong_declared_cycle_count_is_an_error(project):
    done = project.athena("run", project.toy(cycles_per_block=4), status=1)
    assert "design.yaml:5: cycles_per_block is declared as 4, but measured as 5" in done.stderr


def test_a_wrong_block_size_is_an_error(project):
    done = project.athena("verify", "sha256", "--set", "block_bits=504", status=1)
    assert "Is 'block_bits' right?" in done.stderr


def test_vectors_on_the_command_line_replace_the_descriptors(project):
    project.write("other.rsp", "Len = 8\nMsg = 01\nMD = ffff\n")
    done = project.athena("verify", project.toy(), "--vectors", "other.rsp", status=1)
    assert "other.rsp:1: wrong digest" in done.stderr


def test_without_vectors_cycles_are_measured_but_the_core_is_unverified(project):
    (result,) = athena.run(project.toy(vectors=None), stage="synth")
    assert (result.verified, result.cycles_source) == (False, "measured")
    assert result.cycles_per_block == 5


def test_the_netlist_check_finds_what_synthesis_changes(project):
    design = project.toy()
    source = project.folder / "toy_hash.v"
    # Only a simulator defines the macros of SystemVerilog's coverage interface.
    macro = "`ifdef SV_COV_START\n`define START 5381\n`else\n`define START 5380\n`endif\n"
    source.write_text(macro + source.read_text().replace("16'd5381", "`START"))
    assert project.row("run", design, "--stage", "synth")["verified"]
    assert "ice40 netlist fails" in project.athena("verify", design, "--netlist", status=1).stderr
    for result in (project.row("results"), project.row("run", design, "--stage", "synth")):
        assert (result["verified"], result["ffs"]) == (False, 24)
        assert result["unranked_reason"] == "its netlist has given a wrong answer"


@pytest.mark.parametrize(
    ("start", "end"),
    [("// synthesis translate_off", "// synthesis translate_on"), ("`ifdef VERILATOR", "`endif")],
)
def test_code_that_is_not_built_is_not_simulated(project, start, end):
    design = project.toy()
    source, line = project.folder / "toy_hash.v", "h <= after_two;"
    source.write_text(source.read_text().replace(line, f"h <= 1;\n{start}\n{line}\n{end}\n"))
    assert "wrong digest" in project.athena("verify", design, status=1).stderr


def test_nothing_to_check_is_bad_input(project):
    assert "nothing to check" in project.athena("verify", project.counter(), status=2).stderr


def test_a_core_without_the_ports_is_told_which_it_lacks(project):
    done = project.athena("run", project.counter(interface="hash"), status=2)
    assert "does not have the hash interface: it lacks the input in_data" in done.stderr


def test_digests_are_matched_to_their_streams(project):
    design = project.toy(
        properties={"streams": 2}, top="streamed", sources=["toy_hash.v", "streamed.v"]
    )
    wrapper = """module streamed(input clk, rst, in_valid, in_last, out_ready, in_stream,
        input [15:0] in_data, input [1:0] in_bytes,
        output in_ready, out_valid, out_last, output [7:0] out_data, output reg out_stream);
      toy_hash core(clk, rst, in_valid, in_ready, in_data, in_last, in_bytes,
                    out_valid, out_ready, out_data, out_last);
      always @(posedge clk) if (in_valid && in_ready) out_stream <= %s;
    endmodule"""
    project.write("streamed.v", wrapper % "in_stream")
    assert project.row("verify", design)["verified"]
    project.write("streamed.v", wrapper % "0")
    assert "stream 0, where none was due" in project.athena("verify", design, status=1).stderr
