"""What is read from Vivado's and Quartus's reports, and what is refused."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from vendor_samples import (
    ALM_COUNTS,
    LATER,
    LE_COUNTS,
    LE_DEVICE,
    NOON,
    Clk,
    hierarchy,
    report,
    sta,
    summary,
    timing,
    utilization,
)

import athena
from athena.reports import quartus, vivado
from athena.reports.parts import intel_part, xilinx_part
from athena.reports.report import Source

DESCRIPTOR = "{name: mine, top: core, block_bits: 128, cycles_per_block: 10}"
TWO_CLOCKS = [Clk(), Clk("bus_clk", "pclk", period=20, wns=10)]
seeded = settings(derandomize=True, deadline=None)


@pytest.fixture
def load(tmp_path):
    def imported(*texts, **keywords):
        (tmp_path / "d.yaml").write_text(DESCRIPTOR)
        files = [tmp_path / f"{number}.rpt" for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text, encoding="utf-8")
        database = athena.Database(tmp_path / "a.db")
        return database.import_reports(files, design=tmp_path / "d.yaml", **keywords)

    return imported


def counts(result):
    return result.area, result.luts, result.ffs, result.slices, result.brams, result.dsps


def warned(result, words):
    return any(words in warning for warning in result.warnings)


def parse(text):
    source = Source(Path("x.rpt"), text)
    return vivado.read(source) if vivado.recognizes(text) else quartus.read(source)


def test_routed_vivado_run(load):
    result = load(utilization(), timing())
    assert counts(result) == (1200, 1200, 800, 410, 2.5, 3)
    assert (result.target, result.device, result.speed_grade) == ("xc7", "xc7a35tcpg236", "1")
    assert (result.stage, result.fmax_mhz, result.throughput_mbps) == ("route", 125, 1600)
    assert result.throughput_per_area == pytest.approx(1600 / 1200)
    assert (result.origin, result.verified, result.method_version) == ("imported", False, None)
    assert (result.tools, result.cycles_source) == ({"vivado": "2022.2"}, "declared")
    assert (result.warnings, result.unranked_reason) == ([], None)


def test_ultrascale_counts_clbs_and_owns_up_to_ultraram(load):
    result = load(utilization(tile="CLB", device="xczu3egsbva484-2-e", brams=0, urams=4))
    assert counts(result) == (1200, 1200, 800, 410, 0, 3)
    assert (result.target, result.stage) == ("zynquplus", "place")
    assert "UltraRAM" in result.unranked_reason


def test_synthesis_has_neither_slices_nor_frequency(load):
    result = load(utilization(state="Synthesized"), timing(state="Synthesized"))
    assert (result.stage, result.luts, result.slices, result.fmax_mhz) == (
        "synth",
        1200,
        None,
        None,
    )
    assert "routed" in result.empty_reasons["throughput_mbps"]


def test_synthesized_area_does_not_rank_with_routed_timing(load):
    assert "synthesis" in load(utilization(state="Synthesized"), timing()).unranked_reason


def test_hierarchical_report_gives_its_top_row(load):
    assert counts(load(hierarchy())) == (1200, 1200, 800, None, 2.5, 3)


def test_black_boxes_leave_no_counts(load):
    result = load(utilization(boxes=["rom"]))
    assert (set(counts(result)), result.stage) == ({None}, "synth")
    assert "rom" in result.empty_reasons["area"]


@pytest.mark.parametrize(
    ("nets", "stage", "mhz"),
    [("routed", "route", 125), ("estimated", "place", None), ("unplaced", "synth", None)],
)
def test_old_timing_report_shows_its_state_by_its_nets(load, nets, stage, mhz):
    result = load(timing(state=None, nets=nets))
    assert (result.stage, result.fmax_mhz, result.area) == (stage, mhz, None)
    assert "no utilization report" in result.unranked_reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (timing(clocks=[]), "not constrained"),
        (timing(clocks=[Clk("other", "pclk")], unclocked="clk"), "not constrained"),
        (timing(clocks=[Clk(wns=None)]), "no path"),
        (timing(clocks=[Clk("dbg_hub/tck", "tck")]), "no path"),
        (timing(clocks=[Clk(requirement=5)]), "not one period"),
        (timing(clocks=[Clk(requirement=20, wns=12)]), "not one period"),
    ],
    ids=["no clock", "another clock", "no path", "debug clock", "half cycle", "multicycle"],
)
def test_no_frequency(load, text, reason):
    result = load(utilization(), text, set={"clock": "clk"})
    assert (result.fmax_mhz, result.throughput_mbps, result.area) == (None, None, 1200)
    assert reason in result.empty_reasons["fmax_mhz"]


def test_several_clocks_need_a_choice(load):
    text = timing(clocks=TWO_CLOCKS)
    with pytest.raises(athena.InputError, match="--clock: sys_clk, bus_clk"):
        load(text)
    with pytest.raises(athena.InputError, match="Did you mean 'bus_clk'"):
        load(text, clock="bus_clock")
    by_port = load(text, set={"clock": "clk"})
    by_flag = load(text, set={"clock": "clk"}, clock="bus_clk")
    assert (by_port.fmax_mhz, by_flag.fmax_mhz) == (125, 100)
    assert by_port.id != by_flag.id
    assert warned(by_port, "paths on bus_clk")


def test_clock_that_only_feeds_a_pll_is_not_guessed_past(load):
    with pytest.raises(athena.InputError, match="--clock: pll_out"):
        load(timing(clocks=[Clk(wns=None), Clk("pll_out", "pll/O")]), set={"clock": "clk"})


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        ((utilization(), timing(whs=-0.02)), "hold"),
        ((utilization(), timing(unclocked="div/Q")), "no constrained clock"),
        ((summary(), sta(hold="-0.300")), "hold"),
        ((utilization(luts=0), timing()), "no logic"),
    ],
)
def test_unranked(load, texts, reason):
    result = load(*texts)
    assert reason in result.unranked_reason
    assert result.fmax_mhz


def test_cell_slower_than_the_paths_is_warned_of(load):
    assert warned(load(timing(clocks=[Clk(wns=9)])), "above 500.00 MHz")


def test_quartus_run_takes_the_worst_slow_corner(load):
    details = [("Combinational ALUT usage for logic", "1,900")]
    result = load(summary(), report(details=details), report("Flow"), sta())
    assert counts(result) == (1234, 1900, 2100, None, 2, 11)
    assert (result.target, result.speed_grade, result.area_unit) == ("cyclonev", "7", "ALM")
    assert (result.fmax_mhz, result.tools) == (150.25, {"quartus": "20.1.1"})
    assert (result.warnings, result.unranked_reason) == ([], None)


def test_restricted_fmax_is_the_figure(load):
    result = load(summary(), sta(corners={"": [(600, 250, "sys_clk")]}))
    assert result.fmax_mhz == 250
    assert warned(result, "allow 600 MHz")


def test_jtag_clock_is_not_the_cores(load):
    assert load(sta(corners={"": [(80, 80, "altera_reserved_tck")]})).fmax_mhz is None


def test_timing_before_the_fit_gives_no_frequency(load):
    result = load(sta(log="Info: Command: quartus_sta a --post_map"))
    assert (result.stage, result.fmax_mhz) == ("synth", None)


def test_memory_bits_are_not_blocks(load):
    brief = load(summary(device=LE_DEVICE, counts=LE_COUNTS))
    assert counts(brief) == (12345, 11000, 3000, None, None, 4)
    assert "block RAM is unknown" in brief.unranked_reason
    whole = load(report(device=LE_DEVICE, counts=LE_COUNTS, details=[("M9Ks", "3 / 66 ( 5 % )")]))
    assert (whole.brams, whole.area_unit, whole.unranked_reason) == (3, "LE", None)
    assert load(summary(device=LE_DEVICE, counts=LE_COUNTS | {"Total memory bits": "0"})).brams == 0


def test_quartus_synthesis(load):
    kind, unfitted = "Analysis & Synthesis", ALM_COUNTS | {"Logic utilization (in ALMs)": "N/A"}
    brief = load(summary(kind, counts=unfitted, device={"Family": "Cyclone V"}))
    assert (brief.stage, brief.area, brief.device) == ("synth", None, None)
    estimate = [("Estimate of Logic utilization (ALMs needed)", "1300")]
    assert load(report(kind, counts=unfitted, details=estimate)).area == 1300
    assert load(report("Flow", steps=[kind])).stage == "synth"


def test_failed_fit_has_no_figures_whatever_lies_beside_it(load):
    failed = report(status="Failed", log="Error (11802): Can't fit design in device.")
    result = load(summary(status="Failed"), failed, sta())
    assert (result.status, result.stage, result.failed_stage) == ("failed", "synth", "place")
    assert {*counts(result), result.fmax_mhz} == {None}
    assert "11802" in result.message


def test_fit_outlives_a_failed_assembler(load):
    assert load(report("Flow", status="Flow Failed")).status == "failed"
    later = load(report("Flow", status="Assembler Failed", steps=["Fitter", "Assembler"]))
    assert (later.status, later.area) == ("ok", 1234)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ((utilization(), timing(device="7a100t-csg324")), "differ in device"),
        ((utilization(), timing(speed="-2")), "differ in speed grade"),
        ((utilization(), timing(top="other")), "differ in top-level design"),
        ((utilization(), sta()), "differ in tool"),
        ((summary(), sta(device=LE_DEVICE)), "differ in device"),
        ((summary(revision="b"), sta()), "differ in revision"),
        ((summary(date=LATER), sta(date=NOON)), "is older than"),
        ((utilization(), utilization(luts=5)), "more than one run"),
        ((timing(), timing(clocks=[Clk(wns=1)])), "more than one run"),
        ((utilization(flags=" -cells round"),), "only a part"),
        ((utilization() + timing(),), "second report"),
        ((utilization(luts="12x"),), r"0\.rpt:\d+: '12x' is not a count"),
        ((summary(counts=ALM_COUNTS | {"Total registers": "2.100"}),), "not a count"),
        ((report("Flow", status="In progress"),), "once Quartus has finished"),
        ((utilization().replace("report_utilization", "report_power"),), "'report_power'"),
        (("design,area\n",), r"0\.rpt:1: this does not begin"),
        (("",), "empty"),
        ((), "no reports"),
    ],
)
def test_refused(load, tmp_path, texts, message):
    with pytest.raises(athena.InputError, match=message):
        load(*texts)
    assert not (tmp_path / "a.db").exists()


@pytest.mark.parametrize(
    ("text", "target", "device", "grade"),
    [
        ("7a35ticsg324-1L", "xc7", "xc7a35ticsg324", "1L"),
        ("xc7k325t", "kintex7", "xc7k325t", None),
        ("7vx485t-ffg1761", "virtex7", "xc7vx485tffg1761", None),
        ("xc7s50csga324-1", "spartan7", "xc7s50csga324", "1"),
        ("7z020clg400-1", "zynq7-artix", "xc7z020clg400", "1"),
        ("xc7z100ffg900-2", "zynq7-kintex", "xc7z100ffg900", "2"),
        ("xcku040-ffva1156-2-e", "kintexu", "xcku040-ffva1156", "2"),
        ("xcku5p-ffvb676-2-e", "kintexuplus", "xcku5p-ffvb676", "2"),
        ("xcvu9pflga2104-2L", "virtexuplus", "xcvu9p-flga2104", "2L"),
        ("xcu250-figd2104-2L-e", "virtexuplus", "xcu250-figd2104", "2L"),
        ("xcvc1902-vsva2197-2MP-e-S", "versal", "xcvc1902-vsva2197", "2MP"),
        ("xcww10-abcd100-1", "xcww", "xcww10-abcd100", "1"),
    ],
)
def test_xilinx_parts(text, target, device, grade):
    part = xilinx_part(text, "")
    assert (part.target, part.device, part.speed_grade) == (target, device, grade)


@pytest.mark.parametrize(
    ("family", "device", "target", "grade"),
    [
        ("MAX 10", "10M50DAF484C6GES", "max10", "6"),
        ("Arria 10", "10AX115N2F45I1SG", "arria10", "1"),
        ("Stratix V", "5SGXEA7N2F45C3", "stratixv", "3"),
        ("Agilex 7", "AGFB014R24A2E3V", "agilex7", "3"),
        ("Cyclone IV GX", "AUTO", "cycloneivgx", None),
    ],
)
def test_intel_parts(family, device, target, grade):
    part = intel_part(family, device)
    assert (part.target, part.speed_grade) == (target, grade)


@seeded
@given(period_ps=st.integers(500, 100_000), shortest_ps=st.integers(100, 200_000))
def test_frequency_is_that_of_the_shortest_period(period_ps, shortest_ps):
    clock = Clk(period=period_ps / 1000, wns=(period_ps - shortest_ps) / 1000)
    (read,) = parse(timing(clocks=[clock])).timing.clocks
    assert read.fmax_mhz == pytest.approx(1e6 / max(shortest_ps, 2000))  # a BUFG needs 2 ns


@seeded
@given(count=st.integers(0, 10**7), form=st.sampled_from(["{}", "{:,}", "{:,} / 9,999 ( < 1 % )"]))
def test_counts_survive_thousands_separators(count, form):
    text = summary(counts=ALM_COUNTS | {"Logic utilization (in ALMs)": form.format(count)})
    assert parse(text).usage.figures["area"] == count


SAMPLES = [utilization(), hierarchy(), timing(clocks=TWO_CLOCKS), summary(), report(), sta()]


def figures_or_refusal(text):
    if not (vivado.recognizes(text) or quartus.recognizes(text)):
        return None
    try:
        read = parse(text)
    except athena.InputError:
        return None
    clocks = read.timing and [clock.fmax_mhz for clock in read.timing.clocks]
    return read.progress, read.usage, clocks


@pytest.mark.parametrize("text", SAMPLES, ids=range(len(SAMPLES)))
def test_a_report_cut_anywhere_is_refused_or_reads_the_same(text):
    whole = figures_or_refusal(text)
    assert whole is not None
    for length in range(0, len(text), 3):
        assert figures_or_refusal(text[:length]) in (None, whole), length


@seeded
@given(text=st.sampled_from(SAMPLES), data=st.data())
def test_a_lost_line_never_changes_a_count(text, data):
    lines = text.splitlines(keepends=True)
    del lines[data.draw(st.integers(0, len(lines) - 1))]
    damaged, whole = figures_or_refusal("".join(lines)), figures_or_refusal(text)
    kept = damaged[1].figures if damaged and damaged[1] else {}
    assert kept.items() <= (whole[1].figures if whole[1] else {}).items()
