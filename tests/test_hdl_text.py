"""Properties of the text helpers that every reader of HDL stands on."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from athena import verilog_text, vhdl_text
from athena.discover import verilog_units, vhdl_units

FRAGMENTS = """
    module endmodule entity architecture package body of is port generic map input a b work . , ; :
    ( ) [ ] # " ' \\ // /* */ -- := => `ifdef `ifndef `elsif `else `endif `define `undef `include `a
"""
soup = st.lists(st.sampled_from([*FRAGMENTS.split(), "\n", " ", " ", " "]), max_size=60).map(
    "".join
)
line = st.text(st.characters(codec="ascii", min_codepoint=32), max_size=30)


@pytest.mark.parametrize(
    "strip",
    [
        verilog_text.code_only,
        verilog_text.without_comments,
        lambda text: verilog_text.preprocess(text, {}),
        vhdl_text.code_only,
        vhdl_text.without_comments,
    ],
)
@given(soup)
def test_lines_stay_where_they_were(strip, text):
    assert strip(text).count("\n") == text.count("\n")


@given(soup)
def test_any_text_can_be_read_and_gives_only_its_own_names(text):
    for reading in (verilog_units.read(text, {}), vhdl_units.read(text)):
        assert all(unit.name in text for unit in reading.units)


@given(line)
def test_comments_declare_nothing(text):
    verilog = f"// {text} module fake;\nmodule real_one; endmodule"
    assert verilog_text.declared("module", verilog) == ["real_one"]
    vhdl = f"-- {text} entity fake is\nentity real_one is end;"
    assert [unit.name for unit in vhdl_text.units(vhdl)] == ["real_one"]


@given(line)
def test_strings_come_back_whatever_they_hold(text):
    doubled = text.replace('"', '""')
    assert vhdl_text.strings(f'a <= "{doubled}" & x"ff"; -- "no"') == [text]
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    assert verilog_text.strings(f'a = "{escaped}"; // "no"') == [(escaped, False)]


@given(st.sets(st.sampled_from("ABC")))
def test_one_branch_of_a_condition_is_kept(defined):
    text = "`ifdef A a `ifndef C n `endif `elsif B b `else e `endif"
    kept = verilog_text.preprocess(text, dict.fromkeys(defined, "")).split()
    first = ["a"] if "C" in defined else ["a", "n"]
    assert kept == (first if "A" in defined else ["b"] if "B" in defined else ["e"])


def test_an_undecided_macro_keeps_both_branches():
    assert verilog_text.preprocess("`ifdef A a `else b `endif", {}, {"A"}).split() == ["a", "b"]
