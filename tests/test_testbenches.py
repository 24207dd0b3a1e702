"""The user's own testbench as verification."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import COUNTER

import athena
from athena.verify.bench_verdict import has_bad_words

COUNTER_VHDL = """library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity counter is generic (WIDTH : natural := 8);
  port (clk : in std_logic; step : in unsigned(WIDTH - 1 downto 0);
        q : buffer unsigned(WIDTH - 1 downto 0) := (others => '0'));
end;
architecture rtl of counter is
  signal size, top_bit : integer;
begin
  size <= WIDTH;
  top_bit <= size - 1;  -- overflows at time zero, unless size starts at zero
  q <= q + step when rising_edge(clk);
end;
"""
VHDL_BENCH = """library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all; use std.textio.all;
entity tb is generic (N : natural := 8; PERIOD : time := 2 ns; ANSWERS : string := "C:\\old\\kat\\q.txt"); end;
architecture sim of tb is
  signal clk : std_logic := '0'; signal q : unsigned(N - 1 downto 0); signal step : unsigned(N - 1 downto 0) := to_unsigned(3, N);
begin
  u : entity work.counter generic map (N) port map (clk, step, q);
  process file f : text; variable l : line; variable want : integer; variable s : string(1 to 9); begin
    for i in 1 to 4 loop clk <= not clk; wait for PERIOD / 2; end loop;
    %s
    wait;
  end process;
end;
"""  # noqa: E501
VERILOG_BENCH = """module tb;
  parameter N = 8;
  reg clk = 0; wire [N-1:0] q; reg [N-1:0] want [0:0];
  counter #(.WIDTH(N)) u(.clk(clk), .step(3), .q(q));
  initial begin
    repeat (4) #1 clk = !clk;
    %s
  end
endmodule
"""
READS_ANSWER = "file_open(f, ANSWERS); readline(f, l); read(l, want); assert q = want;"
GMU = {"pass": r"PASS \(0\)", "fail": "FAIL"}


def vhdl(project, statements, **rules):
    project.write("tb.vhd", VHDL_BENCH % statements)
    bench = {"sources": ["tb.vhd"], **rules}
    return project.module(COUNTER_VHDL, "counter.vhd", "counter", testbench=bench)


def verilog(project, statements, **rules):
    project.write("tb.v", VERILOG_BENCH % statements)
    return project.module(COUNTER, "counter.v", "counter", testbench={"sources": ["tb.v"], **rules})


def outcome(design):
    (result,) = athena.run(design, stage="verify")
    assert result.verified == (result.status == "ok")
    return result.message or "passed"


def test_an_assertion_fails_though_the_simulator_exits_zero(project):
    project.copy("cases/tb_fails_exit_zero")
    design = project.describe("parity_acc", ["parity_acc.vhd"], testbench=["parity_acc_tb.vhd"])
    done = project.athena("verify", design, status=1)
    assert '"two ones must give even parity" at parity_acc_tb.vhd:12' in done.stderr
    source = project.folder / "parity_acc.vhd"
    source.write_text(source.read_text().replace("r or d", "r xor d"))
    result = project.row("run", design)
    assert (result["verified_by"], result["cycles_source"]) == ("testbench (rtl)", "declared")


@pytest.mark.parametrize(
    ("statements", "rules", "expected"),
    [
        ('assert q = 6; report "0 errors";', {}, "passed"),
        ("assert q = 7;", {}, 'reports "Assertion violation" at tb.vhd:9'),
        ('report "no good" severity error;', {}, 'reports "no good"'),
        ('report "Test 3 FAILED";', {}, 'reports "Test 3 FAILED"'),
        ('write(l, string\'("mismatch")); writeline(output, l);', {}, 'reports "mismatch"'),
        ('report "end" severity failure;', {}, 'reports "end"'),
        ('report "end" severity failure; loop wait for 1 ns; end loop;', {"pass": "end"}, "passed"),
        ('report "word 1" severity error; report "PASS (0)" severity error;', GMU, "passed"),
        ('report "FAIL (1)" severity error; report "PASS (0)";', GMU, 'reports "FAIL (1)"'),
        ('assert q = 7 report "odd"; report "PASS (0)";', GMU, 'reports "odd"'),
        ('report "odd" severity error; report "done";', {"pass": "done"}, 'reports "odd"'),
        ('report "odd" severity error;', {"ignore": "odd"}, "passed"),
        ('report "half way";', GMU, "ended without printing"),
        ("loop wait for 1 ns; end loop;", {"timeout": 2}, "did not end within 2 s"),
        ("loop clk <= not clk; wait on clk; end loop;", {}, "stop-delta"),
        ("want := to_integer(q); want := 1 / (want - 6);", {}, "error"),
        ("std.env.finish;", {}, "passed"),
        ("std.env.stop(3);", {}, "the testbench failed"),
        ('l := new string\'("#"); read(l, s);', {}, "passed"),
        ("assert now = 20 ns;", {"generics": {"period": "10 ns"}}, "passed"),
        ("", {"generics": {"N": 9}}, "uses 'counter' with width=9"),
        ('assert q = 7 report "BYPASS mode" severity error;', {"pass": "PASS"}, 'reports "BYPASS'),
        ("wait until q = 9; std.env.finish;", {}, "never reached its finish"),
        (READS_ANSWER, {}, "cannot open 'C:"),
    ],
)
def test_a_vhdl_bench(project, statements, rules, expected):
    assert expected in outcome(vhdl(project, statements, **rules))


@pytest.mark.parametrize(
    "rules",
    [
        {"paths": {"C:\\old\\kat": "my kat"}},
        {"paths": {"C:/old/kat/q.txt": "my kat/q.txt"}},
        {"parameters": {"ANSWERS": "my kat/q.txt"}},
    ],
)
def test_data_paths_are_remapped_and_a_corrupted_answer_fails(project, rules):
    design = vhdl(project, READS_ANSWER, **rules)
    project.write("my kat/q.txt", "6\r\n")
    assert outcome(design) == "passed"
    project.write("my kat/q.txt", "7\r\n")
    assert "Assertion violation" in outcome(design)


@pytest.mark.parametrize(
    ("statements", "rules", "expected"),
    [
        ('if (q != 6) $display("FAIL"); $display("Errors: 0"); $finish;', {}, "passed"),
        ('if (q != 7) $display("*** ERROR: TC 0"); $finish;', {}, 'reports "*** ERROR: TC 0"'),
        (
            '\n`ifndef SYNTHESIS\nassert (q == 7) else $error("odd");\n`endif\n',
            {},
            '"odd" at tb.v:9',
        ),
        ('$fatal(1, "odd");', {}, 'reports "odd"'),
        ("wait (q == 9); $finish;", {}, "never reached its finish"),
        ('$error("1 is no PASS");', {"pass": "PASS"}, 'reports "1 is no PASS"'),
        ("$stop;", {}, "$stop"),
        ('$display("fine"); $stop;', {"pass": "fine"}, "passed"),
        ("forever #1 clk = !clk;", {"timeout": 2}, "did not end within 2 s"),
        ('forever #1 $display("%0500d", q);', {}, "printed more than"),
        ('$readmemh("q.hex", want); if (q != want[0]) $error;', {}, "passed"),
        ('$readmemh("gone.hex", want);', {}, "file not found"),
        ('want[0] = $fopen("gone.txt", "r");', {}, "cannot open 'gone.txt'"),
        ("", {"parameters": {"N": 9}}, "uses 'counter' with WIDTH=9"),
        ("if (q ===) ;", {}, "tb.v:7: Verilator cannot simulate this: syntax error"),
    ],
)
def test_a_verilog_bench(project, statements, rules, expected):
    project.write("q.hex", "06\n")
    assert expected in outcome(verilog(project, statements, **rules))


def test_a_verilog_bench_must_use_the_generics_that_are_built(project):
    project.write("tb.v", VERILOG_BENCH % "if (q != 6) $error;")
    design = project.module(COUNTER_VHDL, "counter.vhd", "counter", testbench="tb.v")
    assert outcome(design) == "passed"
    (result,) = athena.run(design, set={"parameters.WIDTH": 9})
    assert "uses 'counter' with WIDTH=8" in result.message


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("tb.v", 'module tb; initial $display("PASS"); endmodule', "does not instantiate"),
        ("tb.vhd", "entity tb is end; architecture a of tb is begin end;", "does not instantiate"),
        (
            "tb.vhd",
            "entity tb is end; architecture a of tb is component countr end component; "
            "begin u : countr; end;",
            "instance 'u' of 'countr' has no entity",
        ),
    ],
)
def test_a_bench_without_the_core_verifies_nothing(project, name, text, expected):
    project.write(name, text)
    design = project.module(COUNTER_VHDL, "counter.vhd", "counter", testbench=[name])
    assert expected in outcome(design)


def test_a_vhdl_bench_cannot_check_verilog_or_a_netlist(project):
    done = project.athena("verify", vhdl(project, ""), "--netlist", status=2)
    assert "cannot run on a netlist" in done.stderr
    done = project.athena("verify", project.counter(testbench="tb.vhd"), status=2)
    assert "cannot run with Verilog sources" in done.stderr


def test_stored_inputs_hold_the_bench_and_its_data(project, monkeypatch):
    project.write("kat/q.txt", "6\n")
    design = vhdl(project, READS_ANSWER, paths={"C:\\old\\kat": "kat"})
    first = project.row("run", design, "--stage", "synth", "--set", "block_bits=unknown")
    advice = project.athena("show", first["id"], "--inputs", "again").stderr
    setting, _, *arguments = shlex.split(advice.partition("To repeat the run: ")[2])
    monkeypatch.setenv(*setting.split("=", 1))
    again = project.row(*arguments, "--db", "other.db")
    assert (again["id"], again["verified"], again["block_bits"]) == (first["id"], True, None)


@given(
    st.sampled_from(
        [
            "{} errors",
            "Errors: {}",
            "12 passed, {} failed",
            "done, {} mismatches.",
            "{} error(s)",
            "Errors found: {}",
            "PASS: 10 FAIL: {}",
            "error_count = {}",
        ]
    ),
    st.integers(0, 200),
)
def test_a_summary_fails_unless_its_count_is_zero(summary, count):
    assert has_bad_words(summary.format(count)) == (count > 0)


@pytest.mark.parametrize(
    "text",
    [
        "test 0 failed",
        "FAIL: 0",
        "Error at 0 ns",
        "TC 0 NOT successful",
        "Test 0 errors: 3",
        "TEST_FAILED",
        "ERR: 0",
        "01 cases did not complete successfully",
    ],
)
def test_a_zero_in_a_failure_does_not_excuse_it(text):
    assert has_bad_words(text)


def test_a_bench_may_not_change_a_parameter_below_the_top(project):
    project.write("tb.v", "module tb; core u(); defparam u.inner.WIDTH = 7; endmodule")
    text = (
        COUNTER + "module core(input clk, output [7:0] q); counter inner(clk, 8'd1, q); endmodule"
    )
    assert "with WIDTH=7 in 'counter'" in outcome(project.module(text, testbench="tb.v"))


def test_the_bench_runs_the_architecture_that_is_built(project):
    design = vhdl(project, "assert q = 6;")
    stub = "architecture stub of counter is begin q <= step when rising_edge(clk); end;\n"
    project.write("counter.vhd", COUNTER_VHDL + stub)
    assert "Assertion violation" in outcome(design)
    (result,) = athena.run(design, stage="synth", set={"architectures.counter": "RTL"})
    assert (result.verified, result.luts) == (True, 8)
    (result,) = athena.run(design, stage="synth", set={"testbench": None})
    assert (result.luts, "the last is built" in result.warnings[0]) == (0, True)
