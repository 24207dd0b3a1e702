"""Decides which figures the evidence supports, and why each of the others is empty."""

from dataclasses import replace

from athena.campaign.evidence import Evidence
from athena.model import metrics
from athena.model.errors import list_some
from athena.model.result import Measurement, Result

_DROPPED = "a search dropped the run before it was routed"


def withheld_frequency(evidence: Evidence) -> str | None:
    """Why the router's frequency cannot be believed, if it cannot."""
    rtl, synthesis, layout = evidence.rtl, evidence.synthesis, evidence.layout
    if not (rtl and synthesis and layout and evidence.completed == "route"):
        return None
    target = evidence.job.choice.target
    if untimed := [cell for cell in synthesis.cell_counts if target.is_untimed(cell)]:
        return f"nextpnr does not time paths through {list_some(untimed)} on {target.name}"
    if derived := rtl.clocks.derived or layout.report.stray_clocks:
        return (
            f"registers are clocked by {list_some(derived)}, made inside the core, and paths "
            "between clocks are not timed; use a clock enable"
        )
    if layout.report.fmax_mhz is None:
        return "nextpnr timed no path on the clock"
    return None


def routed_frequency_mhz(evidence: Evidence) -> float | None:
    # The placer's estimate can be 10% off, so only the routed figure is a result.
    if evidence.layout and evidence.completed == "route" and not withheld_frequency(evidence):
        return evidence.layout.report.fmax_mhz
    return None


def measurements(evidence: Evidence, mhz: float | None, area: float | None) -> list[Measurement]:
    """A row for each operation and message length, the headline one first."""
    descriptor, check = evidence.job.core.descriptor, evidence.check
    rows = []
    for name, declared in descriptor.declared_operations().items():
        row = Measurement(operation=name, block_bits=declared.block_bits, frequency_mhz=mhz)
        if name is None or name != descriptor.interface:
            source = "declared" if declared.cycles_per_block else None
            row = replace(row, cycles_source=source, **declared.model_dump())
            rows.append(_with_speed(row, row.block_bits, row.cycles_per_block, area))
        elif check is None:
            rows.append(row)
        else:
            timing = check.timing
            row = replace(row, cycles_source="measured")
            long = replace(
                row,
                cycles_per_block=timing.cycles_per_block,
                core_cycles_per_block=timing.core_cycles_per_block,
                overhead_cycles=timing.overhead_cycles,
                latency_ns=metrics.latency_ns(timing.one_block_cycles, mhz),
            )
            rows.append(_with_speed(long, row.block_bits, timing.cycles_per_block, area))
            for length, cycles in timing.cycles_by_message_bytes.items():
                latency_ns = metrics.latency_ns(cycles, mhz)
                short = replace(
                    row, message_bytes=length, message_cycles=cycles, latency_ns=latency_ns
                )
                rows.append(_with_speed(short, 8 * length, cycles, area))
    return rows


def unranked_reason(evidence: Evidence, result: Result) -> str | None:
    if result.status == "pruned":
        return _DROPPED
    if result.status != "ok":
        return f"the run did not finish its {result.failed_stage} stage"
    if result.area is None:
        return "the core was not synthesized"
    if result.area == 0:
        return "the core uses no logic"
    if evidence.doubts and not result.verified:
        return evidence.doubts[0].reason
    if evidence.layout and evidence.layout.violates_hold:
        return "the layout violates hold times"
    return withheld_frequency(evidence)


def empty_reasons(evidence: Evidence, result: Result) -> dict[str, str]:
    stopped = (
        f"the run failed at {result.failed_stage}"
        if result.failed_stage
        else f"the run was asked to end after {result.requested_stage}"
    )
    stopped = _DROPPED if result.status == "pruned" else stopped
    untimed = evidence.missing_router or withheld_frequency(evidence) or stopped
    driven = result.interface is not None
    unmeasured = stopped if driven else "the core has no interface through which to measure it"
    no_power = "the open FPGA tools have no power model"
    unknown = "the descriptor gives block_bits or cycles_per_block as unknown"
    no_speed = unknown if result.fmax_mhz else untimed
    reasons = {
        **dict.fromkeys(("area", "luts", "ffs", "brams", "dsps"), stopped),
        "block_bits": unknown,
        "cycles_per_block": stopped if driven else unknown,
        "fmax_mhz": untimed,
        "throughput_mbps": no_speed,
        "throughput_per_area": "the core uses no logic" if result.area == 0 else no_speed,
        "slices": "packing mixes the core's cells with the harness's",
        "power_mw": no_power,
        "energy_pj_per_bit": no_power,
        "overhead_cycles": unmeasured,
        "core_cycles_per_block": "the core has no steady 'busy' output"
        if evidence.check
        else unmeasured,
        "latency_ns": untimed if evidence.check else unmeasured,
    }
    return {name: reason for name, reason in reasons.items() if getattr(result, name) is None}


def warnings(evidence: Evidence) -> list[str]:
    rtl, layout = evidence.rtl, evidence.layout
    found = [
        *evidence.job.core.hdl.notes,
        *(doubt.warning for doubt in evidence.doubts),
        *dict.fromkeys(text for check in evidence.verifications for text in check.warnings),
        *(evidence.synthesis.warnings if evidence.synthesis else ()),
        *evidence.warnings,
    ]
    if rtl and rtl.clocks.others:
        found.append(
            f"the frequency is that of {rtl.clocks.main} alone; paths on "
            f"{list_some(rtl.clocks.others)}, and between clocks, are not in it."
        )
    if layout and layout.violates_hold:
        found.append("nextpnr reports hold violations in this layout. Try another --seed.")
    if evidence.missing_router:
        found.append(f"area only: {evidence.missing_router}.")
    if reason := withheld_frequency(evidence):
        found.append(f"no frequency: {reason}.")
    return found


def _with_speed(
    row: Measurement, bits: int | None, cycles: float | None, area: float | None
) -> Measurement:
    mbps = metrics.throughput_mbps(bits, cycles, row.frequency_mhz)
    return replace(
        row, throughput_mbps=mbps, throughput_per_area=metrics.throughput_per_area(mbps, area)
    )
