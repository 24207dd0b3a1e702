"""Bad input gets its file, its line and the cause, with exit status 2."""

import pytest
from support import COUNTER

import athena

GOOD = "name: c\ntop: counter\nsources: [counter.v]\nblock_bits: 8\ncycles_per_block: 1\n"
ALIAS_BOMB = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20)
)
MANY_VARIANTS = "variants:\n" + "".join(f"  v{n}: {{}}\n" for n in range(300))
HEADER = """module core #(parameter W = 4) (input clk, input [W-1:0] a, output reg [W-1:0] q);
  localparam FIXED = 1;
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GOOD.replace("counter.v", "conter.v"), "3: file 'conter.v' does not exist. Did you mean"),
        (GOOD.replace("counter.v", "rtl/*.v"), "3: no file matches 'rtl/*.v'"),
        (GOOD.replace("top: counter", "top: countr"), "2: top module 'countr' is not in the"),
        (GOOD + "clok: clk\n", "6: unknown key 'clok'. Did you mean 'clock'?"),
        (GOOD + "clock: clck\n", "6: 'counter' has no one-bit input 'clck'. Did you mean 'clk'?"),
        (GOOD + "reset: rst\n", "6: 'counter' has no input 'rst'"),
        (GOOD + "varients: {a: {}}\n", "6: unknown key 'varients'. Did you mean 'variants'?"),
        (GOOD + "variants:\n  a:\n    blok_bits: 3\n", "8: unknown key 'blok_bits'"),
        (GOOD + "options:\n  pnr: {rooter: x}\n", "7: unknown key 'options.pnr.rooter'. Did you"),
        (GOOD + "options:\n  pnr: {router: x}\n", "7: ecp5 has no router 'x'"),
        (GOOD + "targets: [ecp6]\n", "6: unknown target 'ecp6'. Did you mean 'ecp5'?"),
        (GOOD + "targets: ['ecp5:99k']\n", "6: ecp5 has no device '99k'"),
        (GOOD + "top: other\n", "6: key 'top' is given twice"),
        (GOOD + "parameters: {A: [1\n", "6: not valid YAML"),
        (GOOD + "vectors: counter.v\n", "6: 'vectors' needs a driver"),
        (GOOD.replace("8", "-8"), "4: 'block_bits' must be greater than 0"),
        (GOOD.replace("8", "eight"), "4: 'block_bits' must be a valid integer"),
        (GOOD.replace("block_bits: 8\n", ""), "1: the key 'block_bits' is missing"),
        (GOOD + "Top: other\n", "6: key 'top' is given twice"),
        (GOOD + "a: " + "[" * 50_000, "6: nested more than 16 levels"),
        (GOOD + "a: &a [*a]\n", "6: more than 20,000 values"),
        (GOOD + ALIAS_BOMB, "10: more than 20,000 values"),
        (GOOD + MANY_VARIANTS, "6: 300 variants are more than the limit of 256"),
        (GOOD + "#" * 300_000, " larger than 256 kB"),
        (
            GOOD + "parameters: {'A; exec -- touch x': 1}\n",
            "6: 'parameters.A; exec -- touch x' must",
        ),
        (GOOD + 'defines: {A: "1\\n!touch x"}\n', "6: 'defines.A' must be one line"),
        (
            GOOD + "testbench: {sources: counter.v, pass: '('}\n",
            "6: 'testbench.pass' must be a reg",
        ),
        ("", "1: expected lines of the form 'key: value'"),
        ("- a\n- b\n", "1: expected lines of the form 'key: value'"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_mistake_in_the_descriptor(project, text, expected):
    project.write("counter.v", COUNTER)
    project.write("d.yaml", text)
    assert f"d.yaml:{expected}" in project.athena("run", "d.yaml", status=2).stderr


@pytest.mark.parametrize("suffix", ["v", "sv"])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("always @(posedge clk) q <= a + ;", "expected expression"),
        ("always @(posedge clk) q <= a", "expected ';'"),
        ('`include "gone.vh"', "file 'gone.vh' is not found"),
        ('reg t [0:1]; initial $readmemh("gone.hex", t);', "file 'gone.hex' is not found"),
        ("missing u (.a(a));", "module 'missing' is not in the sources"),
        ("inner u (.zz(a)); endmodule module inner(input a);", "port 'zz'"),
        ("always @(posedge clk) q <= `NOTHING;", "`NOTHING"),
    ],
)
def test_a_mistake_in_the_hdl(project, suffix, line, expected):
    design = project.module(f"{HEADER}{line}\nendmodule\n", f"my rtl/core.{suffix}")
    (result,) = athena.run(design)
    assert result.message.startswith(f"my rtl/core.{suffix}:3: ")
    assert expected in result.message


def test_a_syntax_error_is_bad_input_and_is_stored(project):
    design = project.module(HEADER + "assign = ;\nendmodule\n")
    assert "core.v:3: " in project.athena("run", design, status=2).stderr
    assert project.row("results")["status"] == "failed"


def test_a_name_that_only_systemverilog_reserves_is_not_blamed(project):
    (result,) = athena.run(project.module(HEADER + "wire do;\n\n\nassign = ;\nendmodule\n"))
    assert result.message.startswith("core.v:6: syntax error")


@pytest.mark.parametrize("suffix", ["v", "sv"])
@pytest.mark.parametrize("name", ["WW", "FIXED"])
def test_a_parameter_that_cannot_be_set_is_never_ignored(project, suffix, name):
    text = HEADER + "always @(posedge clk) q <= a + q;\nendmodule\n"
    (result,) = athena.run(project.module(text, f"core.{suffix}", parameters={name: 3}))
    assert result.message.startswith(f"design.yaml:7: parameter '{name}' of 'core' cannot be set")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["run", "gone.yaml"], "gone.yaml: no such file"),
        (["run", "kecak"], "Did you mean 'keccak'?"),
        (["run", "."], "this is a folder"),
        (["run", "keccak", "--variant", "x3"], "no variant 'x3'"),
        (["run", "keccak", "--set", "WIDTH"], "expected KEY=VALUE"),
        (["run", "keccak", "--set", "parametrs.WIDTH=8"], "--set parametrs.WIDTH: unknown key"),
        (["run", "keccak", "--seed", "-1"], "the seed must be"),
        (["run", "keccak", "--timeout", "0"], "--timeout"),
        (["verify", "keccak", "--vectors", "gone.rsp"], "gone.rsp: cannot be read"),
        (["show", "abc"], "has no result 'abc'"),
    ],
)
def test_a_mistake_on_the_command_line(project, arguments, expected):
    assert expected in project.athena(*arguments, status=2).stderr


def test_python_callers_get_an_input_error(project):
    with pytest.raises(athena.InputError, match="unknown stage 'rout'"):
        athena.run("keccak", stage="rout")
