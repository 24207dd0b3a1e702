"""The options that rebuild a netlist, and the equivalence check that holds them to the RTL."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FAMILIES

import athena
from athena import locations
from athena.campaign.jobs import Request, plan_jobs
from athena.design.targets import mapping_names
from athena.flow.elaborate import elaborate
from athena.flow.fpga.profile import profile
from athena.flow.fpga.synthesis import synthesize
from athena.flow.runner import StageRunner, Workshop
from athena.flow.sums import Operand, plan_tree
from athena.model.errors import WrongAnswer
from athena.search.space import load_space
from athena.verify.equivalence import check_equivalence

SUMS = """\
module core(input clk, rst, input [5:0] a, b, input signed [3:0] c, d, output reg [7:0] q,
            output reg signed [6:0] r);
  always @(posedge clk) begin
    q <= rst ? 8'h5a : q - a + (b ^ {a[0], q[7:3]}) + 8'd77 - c[2:0];
    r <= -c - d + r - 7'sd3;
  end
endmodule
"""
FOUR = """\
module core(input clk, input [15:0] a, b, c, d, output reg [15:0] q);
  always @(posedge clk) q <= a + b + c + d;
endmodule
"""


def built(design, target="ice40", **options):
    settings = {f"options.synth.{name}": value for name, value in options.items()}
    (job,) = plan_jobs(Request(designs=[design], targets=[target], settings=settings))
    stages, target = StageRunner(Workshop(locations.work_folder()), job.label), job.choice.target
    rtl = elaborate(job.core, target, stages)
    synthesis = synthesize(rtl, target, job.options.synth, stages)

    def check(netlist=synthesis.core_netlist):
        return check_equivalence(rtl, netlist, target, job.options.synth, stages)

    return synthesis, check


@given(
    st.lists(
        st.tuples(st.integers(0, 9), st.booleans(), st.booleans(), st.floats(0, 5)),
        min_size=1,
        max_size=7,
    ),
    st.integers(1, 12),
    st.randoms(use_true_random=False),
)
def test_a_tree_adds_up_to_its_sum(shapes, width, random):
    operands = [Operand(*shape) for shape in shapes]
    terms, _ = plan_tree(operands, width)
    raw = [random.choice([2**o.width - 1, random.randrange(2**o.width)]) for o in operands]
    numbers = [
        bits - (bits >> o.width - 1 << o.width if o.is_signed and o.width else 0)
        for bits, o in zip(raw, operands, strict=True)
    ]
    values = []
    for index, term in enumerate(terms):
        if term.operands:
            left, right = (values[operand] for operand in term.operands)
            value = left - right if term.subtracts else left + right
        else:
            value = numbers[index] if index < len(numbers) else 0
        values.append(value % 2**term.width)
    total = sum(-n if o.is_negated else n for n, o in zip(numbers, operands, strict=True))
    assert values[-1] == total % 2**width


def test_the_latest_operand_passes_one_adder():
    terms, _ = plan_tree([Operand(8, settles=9), Operand(8), Operand(8), Operand(8)], 8)
    assert 0 in terms[-1].operands


def test_adder_trees_are_smaller_than_full_adders_and_shallower_than_chains(project):
    design, delays = project.module(FOUR), load_space("ice40")[0].pin_delays
    usual, chain, tree = (built(design, adders=kind)[0] for kind in ("carry-save", "chain", "tree"))
    assert tree.usage["luts"] == chain.usage["luts"] == 48 < usual.usage["luts"]
    assert profile(tree.netlist, delays).depth < profile(chain.netlist, delays).depth


@pytest.mark.parametrize("target", [*FAMILIES, "cyclonev"])
def test_a_packed_tree_is_equivalent_on_every_family(project, target):
    options = {"adders": "tree", "mapping": "pack", "wide_luts": True}
    synthesis, check = built(project.module(SUMS), target, **options)
    assert synthesis.usage["ffs"] == 15
    check()


@pytest.mark.parametrize("mapping", sorted(set(mapping_names()) - {"default", "pack"}))
def test_every_mapping_runs_and_keeps_the_function(project, mapping):
    synthesis, check = built(project.module(SUMS), mapping=mapping, adders="chain")
    script = (Path(synthesis.core_netlist.path).parent / "synth.ys").read_text()
    assert "-script +" in script or "abc9.script +" in script
    assert check() == []


def test_a_retimed_netlist_without_enables_passes_the_vectors(project):
    settings = {"options.synth.retime": True, "options.synth.enables": False}
    (result,) = athena.run(project.toy(), set=settings, stage="synth", netlist=True)
    assert result.verified_by == "vectors (rtl+netlist)"
    assert not any(cell.startswith("SB_DFFE") for cell in result.details["cells"])


LOPSIDED = """\
module core(input clk, rst, en, input [63:0] d, output reg q, output reg [3:0] held);
  reg [63:0] a;
  always @(posedge clk) begin
    a <= rst ? 64'h35c9_0000_ffff_1234 : d;
    q <= rst ? 1 : ^(a[63:32] & a[31:0]);
    if (en) held <= rst ? 4'h9 : held ^ d[3:0];
  end
endmodule
"""


def test_retiming_shortens_a_path_and_keeps_resets_and_enables(project):
    design = project.module(LOPSIDED)
    (plain, _), (retimed, check) = built(design), built(design, retime=True)
    assert profile(retimed.netlist, {}).depth < profile(plain.netlist, {}).depth
    check()


def test_an_idle_option_changes_neither_the_id_nor_the_fingerprint(project):
    design = project.counter()
    idle = {"options.pnr.frequency_mhz": 50, "options.pnr.alt_weights": True}
    assert (
        athena.run(design, set=idle, stage="synth")[0].id == athena.run(design, stage="synth")[0].id
    )
    plain, tree, logic = (built(design, **o)[0] for o in ({}, {"adders": "tree"}, {"carry": False}))
    prints = [profile(each.netlist, {}).fingerprint for each in (plain, tree, logic)]
    assert prints[0] == prints[1] != prints[2]


def test_an_unknown_mapping_is_refused(project):
    design = project.counter(options={"synth": {"mapping": "pak"}})
    assert "design.yaml:7: there is no mapping 'pak'. Did you mean 'pack'?" in (
        project.athena("run", design, status=2).stderr
    )


STATES = """\
module core(input clk, rst, go, output reg [1:0] q);
  reg [2:0] state;
  always @(posedge clk) if (rst) state <= 0; else case (state)
    0: if (go) state <= 3;
    3: state <= go ? 5 : 0;
    5: state <= 6;
    default: state <= {};
  endcase
  always @(posedge clk) q <= {{state == 5, state == 6}};
endmodule
"""
MEMORY = """\
module core(input clk, we, input [3:0] at, d, output [3:0] q);
  reg [3:0] words[0:15];
  always @(posedge clk) if (we) words[at] <= d;
  assign q = words[at ^ {}];
endmodule
"""
LOCK = """\
module core(input clk, lock, d, output y);
  reg locked = 0, r;
  always @(posedge clk) {{locked, r}} <= {{locked | lock, {}}};
  assign y = r && !locked;
endmodule
"""
ONE_REGISTER = "module core(input clk, rst, input [19:0] d, output reg q {}; endmodule\n"
# Each is a core with a blank, and two ways to fill it that are not equivalent.
PAIRS = {
    "one input in a million": (
        ONE_REGISTER,
        "); always @(posedge clk) q <= ^d",
        "); always @(posedge clk) q <= ^d ^ (d == 20'habcde)",
    ),
    "clock edge": (
        ONE_REGISTER,
        "); always @(negedge clk) q <= d[0]",
        "); always @(posedge clk) q <= d[0]",
    ),
    "initial value": (
        ONE_REGISTER,
        "= 1); always @(posedge clk) q <= d[0]",
        "= 0); always @(posedge clk) q <= d[0]",
    ),
    "asynchronous reset": (
        ONE_REGISTER,
        "); always @(posedge clk, posedge rst) if (rst) q <= 1; else q <= d[0]",
        "); always @(posedge clk) if (rst) q <= 1; else q <= d[0]",
    ),
    "no register": (ONE_REGISTER, "); always @* q = &d[5:0]", "); always @* q = &d[6:0]"),
    "a phase that never returns": (LOCK, "d", "!d"),
    "state machine": (STATES, "0", "3"),
    "memory": (MEMORY, "4'd1", "4'd2"),
}


@pytest.mark.parametrize("name", PAIRS)
def test_the_check_accepts_a_cores_own_netlist_and_no_other(project, name):
    text, right, wrong = PAIRS[name]
    other, _ = built(project.module(text.format(wrong)), "ecp5")
    _, check = built(project.module(text.format(right)), "ecp5")
    check()
    with pytest.raises(WrongAnswer, match="an output differs"):
        check(other.core_netlist)
