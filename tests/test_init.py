"""athena init, on folders and on other tools' design files."""

import json
import re

import pytest
from support import COUNTER

from athena.design.loader import load_design, select_cores
from athena.discover import tree
from athena.model.errors import InputError


def module(name, *children, body=""):
    instances = "".join(f"  {child} u{n} (.clk(clk), .q());\n" for n, child in enumerate(children))
    return f"module {name} (input clk, output reg q);\n{instances}{body}\nendmodule\n"


def entity(name, body="", uses="", generics=""):
    return (
        f"{uses}\nentity {name} is {generics} port (clk, rst : in bit; q : out bit); end;\n"
        f"architecture rtl of {name} is begin {body} end;\n"
    )


def write(project, files):
    for name, text in files.items():
        project.write(name, text)


def init(project, path, *flags):
    """What was printed, and the descriptor of each variant as the loader reads it."""
    said = project.athena("init", path, "--output", "out.yaml", "--force", *flags).stdout
    return said, descriptors(project)


def descriptors(project):
    cores = select_cores(load_design(project.folder / "out.yaml"), ["all"])
    return {core.variant: core.descriptor for core in cores}


def files(descriptor):
    return [source.file for source in descriptor.sources]


def switch_on(project, key):
    path = project.folder / "out.yaml"
    block = rf"(?m)^ *# {key}:\n(?: *#   .*\n)+"
    path.write_text(re.sub(block, lambda lines: lines[0].replace("# ", ""), path.read_text()))
    return descriptors(project)


def test_the_descriptor_runs_as_written_and_gives_no_throughput(project):
    project.write("mine/rtl/counter.v", COUNTER)
    assert project.athena("init", "mine").stdout.endswith("athena run mine.yaml\n")
    row = project.row("run", "mine.yaml", "--target", "ice40", "--stage", "synth")
    assert (row["status"], row["ffs"], row["cycles_per_block"]) == ("ok", 8, None)


def test_figures_come_from_the_flags_and_nothing_is_overwritten(project):
    project.write("counter.v", COUNTER)
    flags = ("--block-bits", 8, "--cycles-per-block", 2.5, "-o", "out.yaml")
    row = project.row("init", "counter.v", *flags)
    assert (row["top"], row["clock"], row["sources"], row["todo"]) == (
        "counter",
        "clk",
        ["counter.v"],
        [],
    )
    assert "--force" in project.athena("init", "counter.v", "-o", "out.yaml", status=2).stderr
    core = descriptors(project)["default"]
    assert (core.block_bits, core.cycles_per_block) == (8, 2.5)


def test_only_what_the_top_needs_is_listed(project):
    top = """`include "sub/w.vh"
        module top import p::*; (input clk, output [`W:0] q);
          leaf #(.N(`DEPTH)) u (.*);
          SB_LUT4 lut (.O());
          // unused no ();
          `ifndef SYNTHESIS monitor m (); `endif
          // synthesis translate_off
          monitor n ();
          // synthesis translate_on
        endmodule"""
    write(project, {
        "c/top.sv": top, "c/leaf.v": module("leaf"), "c/unused.v": module("unused"),
        "c/p.sv": "package p; endpackage", "c/inc/sub/w.vh": "`define W 3",
        "c/z.v": "`define DEPTH 2", "c/monitor.v": "module monitor; endmodule",
        "c/check.v": "module check; top dut (); endmodule",
    })  # fmt: skip
    said, found = init(project, "c")
    assert files(found["default"]) == ["c/z.v", "c/leaf.v", "c/p.sv", "c/top.sv"]
    assert found["default"].include_dirs == ("c/inc",)
    assert "SB_LUT4 (in top.sv)" in said and "Other possible tops: unused" in said
    assert found["default"].testbench is None
    assert files(switch_on(project, "testbench")["default"].testbench) == [
        "c/monitor.v",
        "c/check.v",
    ]
    assert files(init(project, "c", "--top", "unused")[1]["default"]) == ["c/unused.v"]


def test_vhdl_libraries_bodies_architectures_and_verilog_below(project):
    body = "a: entity tools.Part port map (clk, rst, q); b: leaf port map (clk => clk);"
    write(project, {
        "c/top.vhd": entity("Top", body, "library tools; use tools.p.all;", "generic (N : real);"),
        "c/p.vhd": "package P is end;", "c/p_body.vhd": "package body p is end;",
        "c/part.vhd": "entity part is port (c, r : in bit; q : out bit); end;",
        "c/arch.vhd": "architecture a of part is begin process (c) begin if rising_edge(c) then "
                      "if r = '0' then q <= '0'; end if; end if; end process; end;",
        "c/leaf.v": module("leaf"),
    })  # fmt: skip
    said, found = init(project, "c")
    core = found["default"]
    in_tools = {s.file for s in core.sources if s.library == "tools"}
    assert in_tools == {"c/p.vhd", "c/p_body.vhd", "c/part.vhd", "c/arch.vhd"}
    assert set(files(core)) - in_tools == {"c/top.vhd", "c/leaf.v"}
    assert files(core).index("c/p.vhd") < files(core).index("c/p_body.vhd")
    assert (core.top, core.clock, core.reset.port, core.reset.active) == (
        "Top",
        "clk",
        "rst",
        "low",
    )
    assert "TODO: Top has no default for N" in said
    assert "# TODO: Top has no default for N" in (project.folder / "out.yaml").read_text()


@pytest.mark.parametrize(
    ("port", "body", "active", "is_sure"),
    [
        ("clear", "always @(posedge c or negedge clear) if (!clear) q <= 0;", "low", True),
        ("rst", "always @(posedge c) if (rst == 1'b0) q <= 0; else q <= ~q;", "low", True),
        ("rst", "wire r = ~rst; always @(posedge c) if (r) q <= 0;", "low", True),
        ("rst_n", "always @(posedge c) if (rst_n) q <= ~q; else q <= 0;", "low", False),
        ("reset", "always @(posedge c) begin if (reset) begin q <= 0; end end", "high", True),
    ],
)
def test_reset_polarity(project, port, body, active, is_sure):
    project.write(
        "m.v", f"module m (c, first, {port}, q); input c, first, {port}; output q; {body} endmodule"
    )
    row = project.row("init", "m.v")
    assert (row["clock"], row["reset"], row["reset_active"]) == ("c", port, active)
    assert any("reset" in text for text in row["todo"]) != is_sure


def test_one_of_several_clocks_is_not_picked(project):
    body = "always @(posedge a) q <= 1; always @(posedge b) r <= 1;"
    project.write("m.v", f"module m (input a, b, output reg q, r); {body} endmodule")
    said, found = init(project, "m.v")
    assert "TODO: There are 2 clocks: a, b" in said and found["default"].clock is None


def versions(*folders):
    return {
        f"c/{folder}/{name}.v": module(name, body=f"wire {folder};")
        for folder in folders
        for name in "ab"
    }


def test_rival_folders_become_consistent_variants(project):
    write(project, {"c/shared/top.v": module("top", "a", "b"), **versions("v1", "v2")})
    found = init(project, "c")[1]
    assert {name: set(files(core)) for name, core in found.items()} == {
        name: {"c/shared/top.v", f"c/{name}/a.v", f"c/{name}/b.v"} for name in ("v1", "v2")
    }


def test_copies_and_parts_of_another_design_are_not_rivals(project):
    write(project, {"c/enc/enc.v": module("enc", "a", "b"), "c/dec/dec.v": module("dec", "a")})
    write(project, versions("enc", "dec"))
    project.write("c/copy/b.v", module("b", body="wire enc;").replace("\n", "\r\n"))
    said, found = init(project, "c")
    assert list(found) == ["default"] and "they are parts of dec" in said
    assert set(files(found["default"])) == {"c/enc/enc.v", "c/enc/a.v", "c/enc/b.v"}


def test_rivals_in_one_folder_are_variants_until_a_list_settles_them(project):
    write(
        project,
        {
            "c/top.v": module("top", "a"),
            "c/a.v": module("a"),
            "c/all.v": module("a", body="wire w;"),
        },
    )
    assert {name: files(core)[0] for name, core in init(project, "c")[1].items()} == {
        "a": "c/a.v",
        "all-2": "c/all.v",
    }
    project.write("c/source_list.txt", "all.v\ntop.v\n")
    said, found = init(project, "c")
    assert files(found["default"]) == ["c/all.v", "c/top.v"] and "settles" in said


def test_a_source_list_as_athena_wrote_them(project):
    write(project, {"c/shared/top.v": module("top", "a", "b"), **versions("one", "two")})
    project.write(
        "c/two/source_list.txt", b"# \xa9 2010\r\n A.V # sbox\r\nb.v\r\n\r\nTop.v\r\nkat.txt"
    )
    said, found = init(project, "c/two/source_list.txt")
    assert files(found["default"]) == ["c/two/a.v", "c/two/b.v", "c/shared/top.v"]
    assert "Not carried over: kat.txt" in said


def test_lost_paths_are_matched_to_files(project):
    bench = 'module t; top d (); initial $readmemh("/home/x/kat/in.txt", m); endmodule'
    write(project, {
        "c/top.v": module("top", body='initial $readmemh("data/rom.hex", m);'), "c/tb/t.v": bench,
        "c/kat/in.txt": "0", "c/old/in.txt": "1", "c/x/data/rom.hex": "0",
    })  # fmt: skip
    assert init(project, "c")[1]["default"].include_dirs == ("c/x",)
    paths = switch_on(project, "testbench")["default"].testbench.paths
    assert paths == {"/home/x/kat/in.txt": "c/kat/in.txt"}


@pytest.mark.parametrize(
    "name", ["a b: #c", "[x]*", "~", "é\u00a0'\"", "new\nline", "a\\b", "true"]
)
def test_any_file_name_is_spelt_so_that_it_loads(project, name):
    wanted = project.write(f"{name}/{name}.v", module("top", "gone"))
    project.write(f"{name}/x.v", "`define UNUSED")
    init(project, ".")
    (core,) = select_cores(load_design(project.folder / "out.yaml"))
    assert [file.origin.resolve() for file in core.hdl.sources] == [wanted.resolve()]


XEDA = {
    "x.toml": """name = "x"
        description = "one\\ntop: two"
        language.vhdl.standard = 2008
        dependencies = ["git+https://example.org/lib.git#lib.toml"]
        [rtl]
        sources = ["*.vhd"]
        top = "top"
        clock_port = "clk"
        generics = {n = 4}
        [tb]
        sources = [{file = "tb/t.vhd"}]
        top = "t"
        parameters.F.file = "kat.txt"
        [flows.vivado_synth]
        clock_period = 5.0""",
    "x.xeda.yaml": """{hdl.vhdl.standard: 2008, sources: top.vhd, top: top, clock.port: clk,
        parameters: [{name: N, value: 4}], flows: {a: 1},
        test: {sources: [tb/t.vhd], generics: {F: {file: kat.txt}}}}""",
    "x.json": json.dumps({
        "language": {"vhdl": "08"}, "flows": {"a": 1},
        "rtl": {"sources": ["top.vhd"], "clocks": [{"port": "clk"}], "parameters": {"N": 4}},
        "tb": {"sources": ["tb/t.vhd"], "parameters": {"F": {"file": "kat.txt"}}},
    }),
}  # fmt: skip


@pytest.mark.parametrize("name", XEDA)
def test_xeda(project, name):
    bench = """entity t is generic (F : string := "../gone.txt"); end;
        architecture a of t is begin d: entity work.top; end;"""
    top = entity("top", generics="generic (N : natural);")
    write(
        project, {f"c/{name}": XEDA[name], "c/top.vhd": top, "c/tb/t.vhd": bench, "c/kat.txt": ""}
    )
    said, found = init(project, f"c/{name}")
    core = found["default"]
    assert (core.name, core.top, core.vhdl_standard, core.parameters) == (
        "x",
        "top",
        "08",
        {"N": 4},
    )
    assert (files(core.testbench), core.testbench.parameters) == (
        ["c/tb/t.vhd"],
        {"F": "c/kat.txt"},
    )
    assert "Not carried over: 'flows'" in said
    assert ("the dependency git+" in said) == (name == "x.toml")


CORE = """CAPI=2:
name: me:crypto:thing:1.0
filesets:
  rtl:
    file_type: verilogSource
    files:
      - inc/h.vh: {is_include_file: true}
      - "fast ? (fast.v)"
      - "!fast ? (slow.v)"
      - p.vhd: {file_type: vhdlSource-2008, logical_name: tools}
      - top.v
      - pins.xdc: {file_type: xdc}
    depend: [">=me:lib:fifo:1"]
  tb: {files: [t.v], file_type: verilogSource}
parameters:
  N: {datatype: int, paramtype: vlogparam, default: 1}
  USE: {datatype: bool, paramtype: vlogdefine}
  OFF: {datatype: bool, paramtype: vlogdefine, default: false}
targets:
  default: &default {filesets: [rtl], parameters: [N=0x10, USE=true, "OFF"], toplevel: top}
  sim: {<<: *default, filesets_append: [tb], parameters: [], toplevel: t}
"""


def test_fusesoc(project):
    top = '`include "h.vh"\n' + module(
        "top", "a", body="parameter N = 1; `ifdef USE p u (); `endif"
    )
    write(project, {
        "c/x.core": CORE, "c/top.v": top, "c/inc/h.vh": "", "c/p.vhd": entity("p"),
        "c/slow.v": module("a"), "c/fast.v": module("a", body="wire w;"),
        "c/t.v": "module t; top d (); endmodule",
    })  # fmt: skip
    said, found = init(project, "c/x.core")
    core = found["default"]
    assert files(core) == ["c/slow.v", "c/p.vhd", "c/top.v"] and core.sources[1].library == "tools"
    assert (core.name, core.parameters, core.defines) == ("thing", {"N": 16}, {"USE": "1"})
    assert (core.include_dirs, core.vhdl_standard) == (("c/inc",), "08")
    # The bench's target has a dependency that was not carried over, so the bench is off.
    assert switch_on(project, "testbench")["default"].testbench.top == "t"
    for words in ("not set: fast", "me:lib:fifo", "pins.xdc"):
        assert words in said


@pytest.mark.parametrize(
    ("name", "content", "path", "message"),
    [
        ("c/README", "", "c", "c: no HDL files"),
        ("c/a.v", "", "d", "d: no such file or folder"),
        ("c/a.v", b"\x7fELF\0\0\1\2\3\4\5\6", "c", "a.v: this is not a text file"),
        ("c/a.v", b"\x7fELF\0\0\1\2\3\4\5\6", "c/a.v", "c/a.v: this is not a text file"),
        ("c/a.v", "module t; endmodule", "c", "look like testbenches: t"),
        ("c/a.v", module("a", "b") + module("b", "a"), "c", "instantiate each other"),
        ("x.toml", "name = 'x'\n[rtl\n", "x.toml", "x.toml:2: not valid TOML"),
        ("x.toml", "\nrtl = 3", "x.toml", "x.toml:2: 'rtl' must be a mapping"),
        ("x.toml", "[rtl]\nsources = ['a.v']", "x.toml", "x.toml:2: file 'a.v' does not exist"),
        ("x.json", '{\n"rtl": }', "x.json", "x.json:2: not valid JSON"),
        ("x.yaml", "top: a\nsources: [a.v", "x.yaml", "x.yaml:2: not valid YAML"),
        ("x.yaml", "sources: a.v\nblock_bits: 8", "x.yaml", "an Athena descriptor already"),
        ("x.core", "CAPI=1\n[main]", "x.core", "x.core:1: no line 'CAPI=2:'"),
        ("x.core", "CAPI=2:\ntargets: {a: {filesets: [no]}}", "x.core", "x.core:2: no fileset"),
        ("c/source_list.txt", "\na.v", "c/source_list.txt", "source_list.txt:2: file 'a.v'"),
    ],
)
def test_bad_input(project, name, content, path, message):
    project.write(name, content)
    assert message in project.athena("init", path, "-o", "out.yaml", status=2).stderr
    assert not (project.folder / "out.yaml").exists()


def test_link_loops_and_old_runs_are_passed_over(project):
    project.write("counter.v", COUNTER)
    project.write("results/work/x/counter.v", module("counter"))
    (project.folder / "loop").symlink_to(".")
    (project.folder / "self.v").symlink_to("self.v")
    said, found = init(project, ".")
    assert files(found["default"]) == ["counter.v"] and "Skipped self.v" in said


def test_a_huge_tree_is_refused(project, monkeypatch):
    write(project, versions("v1", "v2"))
    monkeypatch.setattr(tree, "MAX_ENTRIES", 4)
    with pytest.raises(InputError, match="more than 4 files and folders"):
        tree.walk(project.folder)


def test_too_many_combinations_are_refused(project):
    names = [f"m{n}" for n in range(6)]
    project.write("c/top.v", module("top", *names))
    write(project, {f"c/{m}_{v}.v": module(m, body=f"wire {v};") for m in names for v in "ab"})
    assert "more than 32 ways" in project.athena("init", "c", status=2).stderr
