"""Artix-7 and Cyclone V: their primitives, their gaps in timing, and runs without a router."""

import shlex

import pytest
from test_families import MEMORY, MULTIPLIER

import athena
from athena.toolchain.tools import find_tool

FAMILIES = ["xc7", "cyclonev"]
ROUTER = "nextpnr-himbaechel-xilinx"
LUT_INPUTS = ".I0(a[0]), .I1(a[1]), .I2(a[2]), .I3(a[3]), .I4(a[4]), .I5(a[5])"
ADDRESS = ", ".join(f".A{bit}(a[{bit}])" for bit in range(8))


def core(body, width=1):
    return f"module core(input clk, input [15:0] a, output [{width - 1}:0] q);\n{body}\nendmodule"


def checked(project, family):
    project.toy()
    project.copy("primitives")
    sources = ["checked_hash.v", "toy_hash.v", f"{family}.v"]
    keys = {"interface": "hash", "vectors": "toy.rsp", "block_bits": 32, "cycles_per_block": None}
    return project.describe("checked_hash", sources, targets=[family], **keys)


@pytest.mark.parametrize("family", FAMILIES)
def test_primitives_do_what_their_vendor_says(project, family):
    (result,) = athena.run(checked(project, family), stage="synth", netlist=True)
    assert (result.message, result.verified_by) == (None, "vectors (rtl+netlist)")


def test_the_check_of_primitives_sees_a_mismatch(project):
    design = checked(project, "cyclonev")
    source = project.folder / "cyclonev.v"
    source.write_text(source.read_text().replace(".sload(x[3])", ".sload(x[5])"))
    (result,) = athena.run(design, stage="synth")
    assert (result.status, result.failed_stage) == ("failed", "verify")


def test_xilinx_primitives_take_the_sites_that_they_occupy(project):
    parts = {
        f"LUT6_2 #(.INIT(64'h9e3779b97f4a7c15)) two (.O6(q[0]), .O5(q[1]), {LUT_INPUTS});": 1,
        f"ROM256X1 #(.INIT({{4{{64'h9e3779b97f4a7c15}}}})) rom (.O(q[2]), {ADDRESS});": 4,
        # Two of the four bits have a LUT of their own, and the others take one as a wire.
        "CARRY4 c (.O(q[6:3]), .CI(1'b0), .CYINIT(1'b0), .DI(a[3:0]),"
        " .S({a[1:0] ^ a[3:2], a[5:4]}));": 4,
        "MUXCY m (.O(q[7]), .CI(a[0]), .DI(a[1]), .S(a[8]));"
        " XORCY x (.O(q[8]), .CI(a[0]), .LI(a[8]));": 1,
        "MUXF7 f (.O(q[9]), .I0(a[9]), .I1(a[10]), .S(a[0]));": 2,
        "SRLC32E s (.Q(q[10]), .CLK(clk), .CE(a[0]), .D(a[1]), .A(a[6:2]));": 1,
        "RAM64M r (.DOA(q[11]), .WCLK(clk), .WE(a[0]), .DIA(a[1]), .ADDRA(a[5:0]),"
        " .ADDRD(a[11:6]));": 4,
        "RAMB18E1 b (.DOADO(wide), .CLKARDCLK(clk), .ADDRARDADDR(a[13:0]));": 0,
        "OBUF o (.I(wide[0]), .O(q[12])); FD d (.Q(q[13]), .C(clk), .D(a[0]));": 0,
    }
    design = project.module(core("\n".join(["wire [15:0] wide;", *parts]), 14))
    (result,) = athena.run(design, target="xc7", stage="synth")
    assert (result.area, result.ffs, result.brams) == (sum(parts.values()), 1, 0.5)


@pytest.mark.parametrize("source", ["core.v", "core.sv"])
def test_an_lcell_takes_a_lut_only_if_no_logic_can_fill_it(project, source):
    body = """lcell filled (.in(^a[3:0]), .out(q[0])), empty (.in(a[4]), .out(q[1]));
      dffeas r (.q(q[2]), .clk(clk), .d(a[0]), .clrn(a[1]), .sload(a[2]), .asdata(a[3]));"""
    (result,) = athena.run(project.module(core(body, 3), source), target="cyclonev")
    assert (result.area, result.area_unit, result.ffs) == (2, "ALUT", 1)


@pytest.mark.parametrize("family", FAMILIES)
def test_registers_share_the_inverter_of_their_reset(project, family):
    reset = "negedge a[8]) if (!a[8])" if family == "xc7" else "posedge a[8]) if (a[8])"
    body = f"reg [7:0] r; assign q = r; always @(posedge clk, {reset} r <= 0; else r <= a;"
    (result,) = athena.run(project.module(core(body, 8)), target=family, stage="synth")
    assert (result.area, result.ffs) == (1, 8)


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("dffeas r (.q(q), .clk(clk), .d(a[0]), .aload(a[1]), .asdata(a[2]));", "dffeas"),
        ('cyclonev_lcell_comb #(.extended_lut("on")) l (.combout(q), .datag(a[0]));', "lcell_comb"),
    ],
)
def test_a_use_that_yosys_cannot_map_gets_no_area(project, body, name):
    (result,) = athena.run(project.module(core(body)), target="cyclonev")
    assert (result.status, result.area) == ("failed", None)
    assert f"{name}', whose size on cyclonev is unknown" in result.message


@pytest.mark.parametrize(
    "instance", ["LUT1 #(.INIT(1)) l (q, a[0]);", "LUT1 l (q, a[0]); defparam l.INIT = 1;"]
)
def test_systemverilog_does_not_lose_the_parameter_of_a_primitive(project, instance):
    design = project.module(core(instance), "core.sv", targets=["xc7"])
    refusal = project.athena("run", design, status=2).stderr
    assert "core.sv:2" in refusal
    assert "INIT" in refusal


def test_a_megafunction_is_refused(project):
    design = project.module(core("altsyncram m (.clock0(clk), .address_a(a), .q_a(q));"))
    refusal = project.athena("run", design, "--target", "cyclonev", status=2).stderr
    assert "'altsyncram' is not in the sources" in refusal


@pytest.mark.parametrize("family", FAMILIES)
def test_hard_blocks_are_inferred_only_on_request(project, family):
    both = core("memory m (clk, a[0], a[7:0], a[15:8], q[7:0]);\n", 32).replace(
        "endmodule", "product p (clk, a[11:0], a[15:4], q[31:8]);\nendmodule\n"
    )
    parts = MEMORY.replace("core", "memory") + "\n" + MULTIPLIER.replace("core", "product")
    design = project.module(both + parts, targets=[family])
    (logic,) = athena.run(design, stage="synth", set={"options.synth.lutram": True})
    asked = {"options.synth.bram": True, "options.synth.dsp": True}
    (blocks,) = athena.run(design, stage="synth", set=asked)
    assert (logic.brams, logic.dsps) == (0, 0)
    assert (blocks.brams, blocks.dsps) == {"xc7": (0.5, 1), "cyclonev": (1, 0.5)}[family]
    assert logic.ffs < 100  # the memory is in LUT RAM


def test_a_path_through_the_data_pin_of_a_carry_is_timed(project):
    body = f"""parameter DEPTH = 1;
      wire [DEPTH:0] late;
      wire [3:0] carries;
      wire clock;
      assign late[0] = a[0];
      BUFG buffer (.I(clk), .O(clock));
      genvar i;
      for (i = 0; i < DEPTH; i = i + 1) begin : step
        LUT6_2 #(.INIT(64'h9e3779b97f4a7c15)) l (.O5(late[i+1]),
          {LUT_INPUTS.replace("a[0]", "late[i]")});
      end
      CARRY4 c (.CO(carries), .CI(1'b0), .CYINIT(1'b0), .S(a[9:6]), .DI({{3'b0, late[DEPTH]}}));
      FD r (.Q(q), .C(clock), .D(carries[3]));"""
    design = project.module(core(body), targets=["xc7"])
    shallow, deep = (athena.run(design, set={"parameters.DEPTH": depth})[0] for depth in (1, 16))
    assert (shallow.warnings, deep.warnings) == ([], [])
    assert deep.fmax_mhz < 0.5 * shallow.fmax_mhz


def test_an_adder_of_single_carry_cells_stays_one_chain(project):
    body = """wire [8:0] c;
      assign c[0] = 1'b0;
      genvar i;
      for (i = 0; i < 8; i = i + 1) begin : step
        wire half = a[i] ^ a[8+i];
        MUXCY m (.O(c[i+1]), .CI(c[i]), .DI(a[i]), .S(half));
        XORCY x (.O(q[i]), .CI(c[i]), .LI(half));
      end"""
    (result,) = athena.run(project.module(core(body, 8)), target="xc7")
    assert result.area == 8
    assert result.details["packed_cells"]["CARRY4"] == 2


def test_a_block_ram_without_a_model_is_named_and_not_simulated(project):
    design = checked(project, "xc7")
    project.write(
        "xc7.v",
        """module subject(input clk, input [31:0] x, output mismatch);
          wire [15:0] word;
          RAMB18E1 b (.DOADO(word), .CLKARDCLK(clk), .ADDRARDADDR(x[13:0]));
          assign mismatch = word[0];
        endmodule""",
    )
    (result,) = athena.run(design, stage="synth")
    assert result.status == "failed"
    assert "RAMB18E1" in result.message


@pytest.mark.parametrize(
    ("body", "cell"),
    [
        ("LDCE l (.Q(q), .G(a[0]), .GE(1'b1), .CLR(1'b0), .D(a[1]));", "LDCE"),
        ("FDRE #(.IS_C_INVERTED(1)) r (.Q(q), .C(clk), .CE(1'b1), .R(1'b0), .D(a[0]));", "FDRE_1"),
    ],
)
def test_an_untimed_cell_leaves_the_area_and_says_why(project, body, cell):
    (result,) = athena.run(project.module(core(body)), target="xc7")
    assert (result.status, result.ffs, result.fmax_mhz) == ("ok", 1, None)
    assert cell in result.empty_reasons["fmax_mhz"]


def test_cyclone_v_has_area_only(project):
    (result,) = athena.run(project.toy(), target="cyclonev", netlist=True)
    assert (result.status, result.stage, result.device) == ("ok", "synth", "5CEA2")
    assert (result.verified_by, result.ffs) == ("vectors (rtl+netlist)", 24)
    assert (result.fmax_mhz, result.throughput_mbps) == (None, None)
    assert result.empty_reasons["fmax_mhz"] == "there is no open router for cyclonev"


def test_without_its_router_artix_has_area_only_until_one_is_named(project, monkeypatch):
    yosys, router = find_tool("yosys"), find_tool(ROUTER)
    yosys.install()
    router.install()
    tools = project.folder / "tools"
    tools.mkdir()
    for pin in yosys.pins:
        (tools / pin.folder.name).symlink_to(pin.folder)
    monkeypatch.setenv("ATHENA_TOOLS_DIR", str(tools))
    monkeypatch.setenv("ATHENA_DEBIAN_MIRROR", project.write("empty/none", "").parent.as_uri())
    design = project.counter(targets=["xc7"])

    (alone,) = athena.run(design)
    assert (alone.status, alone.stage, alone.area, alone.fmax_mhz) == ("ok", "synth", 8, None)
    assert f"no router could be had: could not install {ROUTER}" in alone.empty_reasons["fmax_mhz"]

    own = project.write("own-nextpnr", f'#!/bin/sh\nexec {shlex.join(router.command)} "$@"\n')
    own.chmod(0o755)
    monkeypatch.setenv("ATHENA_NEXTPNR_HIMBAECHEL_XILINX", str(own))
    (routed,) = athena.run(design)
    assert (routed.stage, routed.area) == ("route", 8)
    assert routed.fmax_mhz > 100
