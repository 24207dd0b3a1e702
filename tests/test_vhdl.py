"""VHDL, alone and mixed with Verilog."""

import itertools

import pytest

import athena

IEEE = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n"
REGISTER = f"""{IEEE}entity Reg is
  generic (Width : natural := 2; Inverts : boolean := false; Name : string := "plain");
  port (Clk : in std_logic; Input : in std_logic_vector(Width - 1 downto 0);
        Output : out std_logic_vector(Width - 1 downto 0));
end;
architecture rtl of reg is begin
  g : if Inverts or Name = "not so plain" generate output <= not input when rising_edge(clk); end generate;
  h : if not Inverts and Name = "plain" generate output <= input when rising_edge(clk); end generate;
end;
"""  # noqa: E501


def entity(body, ports="", declarations="", context=""):
    """A core with inputs clk and a, and the output q. Its body is on line 4."""
    vector = "std_logic_vector(3 downto 0)"
    return (
        f"{IEEE[:-1]}{context}\n"
        f"entity core is port (clk : std_logic; a : {vector}; q : out {vector}{ports}); end;\n"
        f"architecture rtl of core is {declarations} begin\n{body}\nend;\n"
    )


def synthesized(design, **arguments):
    (result,) = athena.run(design, stage="synth", **arguments)
    assert result.message is None
    return result


@pytest.mark.parametrize(
    ("folder", "top", "ffs", "standard"),
    [
        ("vhdl_synopsys", "round_count", 5, "93"),
        ("vhdl_keyword_names", "whiten", 8, "93"),
        ("vhdl_case_others", "step_mixer", 8, "93"),
    ],
)
def test_the_cases_route_with_no_extra_keys(project, folder, top, ffs, standard):
    project.copy(f"cases/{folder}")
    (result,) = athena.run(project.describe(top, ["*.vhd"]))
    assert (result.stage, result.ffs, result.details["vhdl_standard"]) == ("route", ffs, standard)
    assert result.tools["ghdl"]


@pytest.mark.parametrize(
    ("folder", "top"), [("vhdl_case_others", "step_mixer"), ("vhdl_wide_constant", "iv_loader")]
)
def test_the_translation_and_the_netlist_pass_a_verilog_bench(project, folder, top):
    project.copy(f"cases/{folder}")
    bench = {"sources": ["netlist_tb.v"], "pass": "PASS"}
    result = synthesized(project.describe(top, ["*.vhd"], testbench=bench), netlist=True)
    assert result.verified_by == "testbench (translated+netlist)"


def test_operators_are_translated_as_vhdl_means_them(project):
    project.copy("vhdl")
    checks = []
    for a, b, n in itertools.product((-128, -77, -1, 0, 93), (-128, -5, 3, 127), range(8)):
        byte, low, quotient = a & 255, n // 2 * 2, int(a / b)
        expected = [
            *(a % b, a - b * quotient, quotient, abs(a), a >> n, max(a, b)),
            *(byte << n | byte >> 8 - n, a & ~(3 << low) | (b & 3) << low),
            *([a, b, ~a, ~b, a ^ b, a & b, a | b, 0x5A][n],),
            *(a * b & 127 | 128 * (a * b < 0), byte >> b % 8 | byte << 8 - b % 8, byte >> low & 3),
        ]
        bits = bytes(value & 255 for value in expected).hex()
        checks.append(f"{{8'd{byte}, 8'd{b & 255}, 3'd{n}, 96'h{bits}}}")
    outputs = ", ".join(f"got[{95 - 8 * index}-:8]" for index in range(11))
    bench = f"""module tb;
      logic [114:0] rows [{len(checks)}] = '{{{", ".join(checks)}}};
      logic [7:0] a, b; logic [2:0] n; logic [95:0] want; wire [95:0] got;
      assign got[7:2] = 0;
      operators u(a, b, n, {outputs}, got[1:0]);
      initial foreach (rows[i]) begin
        {{a, b, n, want}} = rows[i];
        #1 assert (got == want) else $error("%h %h %h: %h for %h", a, b, n, got, want);
      end
    endmodule"""
    project.write("tb.sv", bench)
    result = synthesized(
        project.describe("operators", ["operators.vhd"], testbench="tb.sv"), netlist=True
    )
    assert (result.verified, result.details["vhdl_standard"]) == (True, "08")


def test_libraries_in_any_order_and_names_in_any_case(project):
    project.write("my lib/régistre.VHD", REGISTER)
    project.write("my lib/sizes.vhdl", "package sizes is constant FOUR : natural := 4; end;")
    body = "u : entity ToolBox.REG generic map (width => four) port map (clk, a, q);"
    project.write("core.vhd", entity(body, context="library toolbox; use toolbox.sizes.all;"))
    sources = ["core.vhd", {"file": "my lib/*", "library": "TOOLBOX"}]
    result = synthesized(project.describe("CORE", sources, clock="CLK"))
    assert result.ffs == 4
    assert {row["module"]: row["ffs"] for row in result.details["modules"]} == {"core": 0, "Reg": 4}


@pytest.mark.parametrize(
    ("generics", "ffs", "luts"),
    [
        ({"WIDTH": 5}, 5, 0),
        ({"width": "3", "inverts": True}, 3, 3),
        ({"name": "not so plain"}, 2, 2),
    ],
)
def test_generics(project, generics, ffs, luts):
    result = synthesized(project.module(REGISTER, "reg.vhd", "reg", generics=generics))
    assert (result.ffs, result.luts) == (ffs, luts)


def test_vector_and_real_generics(project):
    text = entity("q <= a and Mask when rising_edge(clk) and Gain > 2.0;").replace(
        "is port", 'is generic (Mask : std_logic_vector(3 downto 0) := "1111"; Gain : real); port'
    )
    for mask, ffs in (("0011", 2), ("4'h7", 3), (0xE, 3)):
        design = project.module(text, "core.vhd", parameters={"mask": mask, "gain": 2.5})
        assert synthesized(design).ffs == ffs


@pytest.mark.parametrize("suffix", ["v", "sv"])
def test_verilog_instantiates_vhdl_with_its_own_parameters(project, suffix):
    project.write("reg.vhd", REGISTER)
    project.write(
        f"core.{suffix}",
        """module core(input clk, input [9:0] a, output [9:0] q);
          REG #(.WIDTH(5), .inverts(1)) u(.clk(clk), .INPUT(a[4:0]), .OUTPUT(q[4:0]));
          REG #(3, 0, "not so plain") v(clk, a[7:5], q[7:5]);
          REG w(clk, a[9:8], q[9:8]);
        endmodule""",
    )
    result = synthesized(project.describe("core", ["reg.vhd", f"core.{suffix}"]))
    assert (result.ffs, result.luts) == (10, 8)
    modules = [(row["module"], row["instances"], row["luts"]) for row in result.details["modules"]]
    assert modules == [("Reg", 3, 8), ("core", 1, 0)]


def test_vhdl_instantiates_verilog_and_primitives_in_any_case(project):
    project.write(
        "low.v",
        "module Low #(parameter BITS = 1) (input Clk, input [3:0] D, output reg [3:0] Q);\n"
        "always @(posedge Clk) Q <= D[BITS-1:0];\nendmodule",
    )
    vector = "std_logic_vector(3 downto 0)"
    declarations = (
        f"component low generic (bits : natural); port (clk : std_logic; d : {vector}; "
        f"q : out {vector}); end component;"
    )
    body = "u : low generic map (3) port map (clk, a, q);"
    body += "v : sb_dff port map (c => clk, d => a(3), q => r);"
    context = "library ice; use ice.components.all;"
    project.write("core.vhd", entity(body, "; r : out std_logic", declarations, context))
    assert synthesized(project.describe("core", ["core.vhd", "low.v"])).ffs == 4


def test_a_wrong_length_matters_only_in_a_branch_that_is_built(project):
    body = 'q <= a when rising_edge(clk);\ng : if %s generate r <= x"00"; end generate;'
    text = entity(body, declarations="signal r : std_logic_vector(3 downto 0);")
    assert synthesized(project.module(text % "false", "core.vhd")).ffs == 4
    (result,) = athena.run(project.module(text % "true", "core.vhd"))
    assert result.message.startswith("core.vhd:5: ")


@pytest.mark.parametrize(
    ("text", "keys", "expected"),
    [
        (entity("q <= a + ;"), {}, "core.vhd:4: primary expression expected"),
        (entity("q <= b;"), {}, 'core.vhd:4: no declaration for "b"'),
        (entity("process (all) begin q <= b; end process;"), {}, "core.vhd:4: no declaration for"),
        (entity("process (all) begin q <= a; end process;"), {"vhdl_standard": 93}, "core.vhd:4: "),
        (entity("u : entity work.gone port map (a, q);"), {}, "Add its file to 'sources'"),
        (entity("q <= a;", context="library tools;"), {}, "library: tools}"),
        (entity("q <= a;"), {"parameters": {"N": 1}}, "design.yaml:7: 'core' has no generic 'N'"),
        (entity("q <= a;"), {"top": "cor"}, "design.yaml:2: top module 'cor' is not in the"),
        (entity("q <= a;", "; tag : out std_logic"), {}, "core.vhd:2: nothing drives output 'tag'"),
        (entity("q(1 downto 0) <= a(1 downto 0);"), {}, "2 of the 4 bits of output 'q'"),
        (
            entity("k <= k xor a; q <= k;", "", "signal k : std_logic_vector(3 downto 0);"),
            {},
            "loop",
        ),
        (
            entity(
                "u : box port map (q(0)); q(3 downto 1) <= a(3 downto 1);",
                "",
                "component box port (y : out std_logic); end component;",
            ),
            {},
            "module 'box' is not in the sources",
        ),
    ],
)
def test_a_fault_is_told_in_the_users_terms(project, text, keys, expected):
    project.write("core.vhd", text)
    (result,) = athena.run(project.describe("core", ["core.vhd"], **keys))
    assert (result.status, result.area) == ("failed", None)
    assert expected in result.message


def test_latches_and_undriven_signals_are_named(project):
    body = "k <= a when a(0) = '1'; q <= k xor never when rising_edge(clk);"
    text = entity(body, declarations="signal k, never : std_logic_vector(3 downto 0);")
    result = synthesized(
        project.module(text.replace("k xor never", "k(3 downto 1) & never(0)"), "core.vhd")
    )
    assert result.warnings[0].startswith("core.vhd:3: nothing drives 'never'")
    assert "'k' becomes" in result.warnings[1]
    assert result.unranked_reason


def test_rival_units_are_never_picked_silently(project):
    project.write("old/core.vhd", entity("q <= a;"))
    project.write("new/core.vhd", entity("q <= not a;"))
    done = project.athena("run", project.describe("core", ["*/core.vhd"]), status=2)
    assert "old/core.vhd: entity 'work.core' is also declared in new/core.vhd" in done.stderr


@pytest.mark.parametrize("version", ["2.0.0", "5.0.1"])
def test_a_ghdl_that_mistranslates_is_refused(project, monkeypatch, version):
    script = project.write("ghdl", f"#!/bin/sh\necho 'GHDL {version} (Debian) [Dunoon edition]'\n")
    script.chmod(0o755)
    monkeypatch.setenv("ATHENA_GHDL", str(script))
    done = project.athena("run", project.module(entity("q <= a;"), "core.vhd"), status=2)
    assert "is known to write wrong Verilog" in done.stderr


def test_unisim_primitives_are_counted_and_simulated(project):
    body = """b : BUFG port map (I => clk, O => buffered);
      g : for i in 0 to 3 generate
        l : LUT2 generic map (INIT => X"6") port map (I0 => a(i), I1 => r(i), O => d(i));
        f : FDRE generic map (INIT => '0') port map (C => buffered, CE => '1', R => '0',
                                                     D => d(i), Q => r(i));
      end generate; q <= r;"""
    declarations = "signal d, r : std_logic_vector(3 downto 0); signal buffered : std_logic;"
    text = entity(body, "", declarations, "library UNISIM; use UNISIM.VComponents.all;")
    project.write(
        "tb.v",
        "module tb; reg clk = 0; wire [3:0] q; core u(clk, 4'h5, q);\n"
        "initial begin repeat (6) #1 clk = !clk; if (q != 5) $error; end endmodule",
    )
    result = synthesized(project.module(text, "core.vhd", testbench="tb.v"), target="xc7")
    assert (result.luts, result.ffs, result.verified) == (4, 4, True)
    assert result.details["clock"] == "clk"


TABLE = [12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 5]


def table_core(entries):
    arms = {}
    for index, value in enumerate(entries):
        arms.setdefault(value, []).append(f'x"{index:x}"')
    choices = " ".join(f'when {" | ".join(at)} => q <= x"{value:x}";' for value, at in arms.items())
    return entity(
        f"process (a) begin case a is {choices} when others => null; end case; end process;"
    )


def test_a_complete_case_is_a_table_and_no_latch(project):
    wanted = "".join(f"{value:x}" for value in reversed(TABLE))
    project.write(
        "tb.v",
        "module tb; reg [3:0] a = 0; wire [3:0] q; core u(0, a, q);\n"
        f"initial repeat (16) begin #1 if (q != 4'(64'h{wanted} >> 4 * a)) $error;"
        "a++; end initial #99 $finish; endmodule",
    )
    result = synthesized(project.module(table_core(TABLE), "core.vhd", testbench="tb.v"))
    assert (result.luts, result.warnings, result.verified) == (4, [], True)
    result = synthesized(project.module(table_core(TABLE[:-1]), "core.vhd"))
    assert "'q' becomes 4 latches" in result.warnings[0]


@pytest.mark.parametrize(
    "body",
    [
        """process (a) begin if a(0) = '0' then q <= a; elsif a(0) = '1' then q <= not a; end if;
          end process;""",
        "q <= a when a(0) = '0' else not a when a(0) = '1';",
        """q <= x"1" when a(1 downto 0) = "00" else x"2" when a(1 downto 0) = "01"
          else x"4" when a(1 downto 0) = "10" else x"8" when a(1 downto 0) = "11";""",
        """process (a) type t is (x, y, z); variable s : t; begin
          if a = x"0" then s := x; elsif a(0) = '1' then s := y; else s := z; end if;
          case s is when x => q <= x"7"; when y => q <= a; when z => q <= not a;
                    when others => null; end case; end process;""",
    ],
)
def test_conditions_that_cover_every_case_make_no_latch(project, body):
    result = synthesized(project.module(entity(body), "core.vhd"))
    assert (result.warnings, result.unranked_reason) == ([], None)


RAM = "type t is array (0 to 3) of std_logic_vector(3 downto 0);"
AT = "to_integer(unsigned(a(1 downto 0)))"


@pytest.mark.parametrize(
    ("declarations", "body", "expected"),
    [
        (f"{RAM} shared variable m : t;", f"m({AT}) := a; q <= m({AT});", "e5a"),
        (f'{RAM} signal m : t := (others => x"0");', f"m({AT}) <= a; q <= m({AT});", "00e"),
        (
            f'{RAM} signal m : t := (others => x"0");',
            f"m({AT}) <= a; if a(3) = '1' then m({AT.replace('a(1 downto 0)', 'a(2 downto 1)')}"
            f" - 1) <= not a; end if; q <= m({AT});",
            "001",
        ),
    ],
    ids=["write first", "read first", "the later write wins"],
)
def test_the_ports_of_a_memory_keep_their_order(project, declarations, body, expected):
    text = entity(f"process begin wait until clk = '1'; {body} end process;", "", declarations)
    assert outputs_are(project, text, "e5a", expected)


def test_a_register_with_an_asynchronous_reset_keeps_its_initial_value(project):
    body = (
        """q <= std_logic_vector(r); r <= x"9" when a(0) = '1' else r + 1 when rising_edge(clk);"""
    )
    text = entity(body, declarations='signal r : unsigned(3 downto 0) := x"3";')
    assert outputs_are(project, text, "010", "49a", "xc7")
    result = synthesized(project.module(text, "core.vhd"), target="ecp5")
    assert (result.ffs, "lost their initial values" in result.warnings[0]) == (4, True)


def outputs_are(project, text, inputs, outputs, target="ecp5"):
    """Clocks in a hex digit a cycle, on the translation and on the netlist."""
    steps = "".join(
        f"a = 'h{given}; #1 clk = 1; #1 clk = 0; if (q != 'h{wanted}) $error(\"%h\", q);"
        for given, wanted in zip(inputs, outputs, strict=True)
    )
    signals = "reg clk = 0; reg [3:0] a = 0; wire [3:0] q; core u(clk, a, q);"
    project.write("tb.v", f"module tb; {signals} initial begin {steps} $finish; end endmodule")
    design = project.module(text, "core.vhd", testbench="tb.v", targets=[target])
    return synthesized(design, netlist=True).verified


def test_a_signal_that_is_partly_undriven_is_named(project):
    body = "k(1 downto 0) <= a(1 downto 0); q <= a(3 downto 1) & (a(0) and k(3));"
    text = entity(body, declarations="signal k : std_logic_vector(3 downto 0);")
    assert (
        "core.vhd:3: nothing drives 'k'"
        in synthesized(project.module(text, "core.vhd")).warnings[0]
    )
