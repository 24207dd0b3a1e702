"""Descriptors and HDL as people write and save them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import COUNTER

import athena
from athena.design.loader import select_cores
from athena.textfile import decode
from athena.verilog_text import compilation_order

CLEAN = """\
# Zähler
name: counter
top: counter
sources:
  - rtl/counter.v
block_bits: 8
cycles_per_block: 1
parameters:
  WIDTH: 12
"""
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "latin-1": lambda text: text.encode("latin-1"),
    "tabs": lambda text: text.replace("\n  ", "\n\t").encode(),
    "no-break spaces": lambda text: text.replace(": ", ":\u00a0").encode(),
    "backslashes": lambda text: text.replace("rtl/", "rtl\\").encode(),
    "quoted numbers": lambda text: text.replace(": 8", ': "8"').encode(),
    "quoted parameters": lambda text: text.replace(": 12", ": '12'").encode(),
    "quoted backslashes": lambda text: text.replace("rtl/counter.v", '"rtl\\counter.v"').encode(),
    "keys in capitals": lambda text: re.sub(
        r"(?m)^\w+:", lambda key: key[0].upper(), text
    ).encode(),
    "keys with hyphens": lambda text: text.replace("block_bits", "Block-Bits").encode(),
    "paths in capitals": lambda text: text.replace("rtl/counter.v", "RTL/Counter.V").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


def core_of(design, variant="default", **settings):
    (core,) = select_cores(athena.load_design(design), [variant], settings)
    return core


@pytest.mark.parametrize("way", SAVED)
def test_saved_files_read_like_clean_ones(project, way):
    project.write("rtl/counter.v", "// Zähler\n" + COUNTER)
    clean = core_of(project.write("clean.yaml", CLEAN))
    if way != "tabs":
        project.write("rtl/counter.v", SAVED[way]("// Zähler\n" + COUNTER))
    assert core_of(project.write("saved.yaml", SAVED[way](CLEAN))).id == clean.id


@given(
    st.text(st.characters(min_codepoint=32, exclude_characters="\ufeff", codec="utf-8")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_text_survives_any_unicode_encoding(line, encoding, newline):
    assert decode(f"a{line}{newline}b".encode(encoding)) == f"a{line}\nb"


def test_a_variant_merges_mappings_and_replaces_the_rest(project):
    project.write("other.v", COUNTER.replace("counter", "other"))
    changes = {"top": "other", "sources": ["other.v"], "parameters": {"B": 3}, "algorithm": "O"}
    design = project.counter(parameters={"A": 1, "B": 2}, variants={"x": changes})
    core = core_of(design, "x", **{"parameters.C": 4})
    assert core.hdl.parameters == {"A": 1, "B": 3, "C": 4}
    assert [file.origin.name for file in core.hdl.sources] == ["other.v"]
    assert athena.load_design(design).variants == ("default", "x")


def test_options_come_from_the_command_then_the_target_then_the_descriptor(project):
    design = project.counter(
        options={"synth": {"bram": True, "dsp": True, "carry": False}},
        target_options={"ice40": {"synth": {"dsp": False, "carry": False}}},
    )
    synth = core_of(design, **{"options.synth.carry": True}).options_for("ice40").synth
    assert (synth.bram, synth.dsp, synth.carry) == (True, False, True)


@pytest.mark.parametrize("suffix", ["v", "sv"])
def test_parameters_defines_and_includes_reach_synthesis(project, suffix):
    project.write("in clude/extra.vh", "`define EXTRA 2\n")
    text = """`include "extra.vh"
    module core #(parameter W = 1, parameter TEXT = "", parameter signed N = 0,
        parameter real R = 0, parameter [39:0] BIG = 0)
        (input clk, input [63:0] a, output reg [63:0] q);
      localparam RIGHT = TEXT == "a b;\\"$c" && N < 0 && R > 2.2 && BIG[39];
      always @(posedge clk) q <= a[(RIGHT ? W + `EXTRA + `MORE : 1)-1:0];
    endmodule"""
    parameters = {"W": 9, "TEXT": 'a b;"$c', "N": -3, "R": 2.5, "BIG": 2**39}
    keys = {"parameters": parameters, "defines": {"MORE": "1 + 3"}, "include_dirs": ["in clude"]}
    (result,) = athena.run(project.module(text, f"core.{suffix}", **keys), stage="synth")
    assert result.ffs == 9 + 2 + 4


def test_names_and_paths_stay_text(project):
    folder = "a b; touch owned $(touch owned) 'é\""
    project.write(f"{folder}/c `x` #1.v", COUNTER)
    name = "=1+1; touch owned [bold]"
    design = project.describe("counter", ["c `x` #1.v"], f"{folder}/d.yaml", name=name)
    assert name in project.athena("run", design).stdout
    assert f",'{name}," in project.athena("results", "--format", "csv").stdout
    assert not list(project.folder.rglob("owned"))


@given(st.permutations(range(5)))
def test_packages_are_compiled_before_their_users(order):
    texts = [f"package p{n}; import p{max(n - 1, 0)}::*; endpackage // p4::x" for n in order]
    assert [order[index] for index in compilation_order(texts)] == [0, 1, 2, 3, 4]
