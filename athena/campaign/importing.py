"""Makes a result out of a vendor's reports and what a descriptor declares."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from athena.campaign.evidence import now
from athena.campaign.jobs import DesignLike
from athena.design.loader import DEFAULT_VARIANT, declared_variant
from athena.model import metrics
from athena.model.descriptor import Descriptor
from athena.model.digest import digest_bytes, short_id
from athena.model.result import STAGES, Measurement, Result
from athena.reports.frequency import Frequency, frequency_of
from athena.reports.report import FIGURES
from athena.reports.run import VendorRun, read_run
from athena.store.database import Store
from athena.textfile import read_bytes

# The keys that reach the result. The sources do not: nothing shows that the tool read them.
_DECLARED = {
    *("name", "algorithm", "top", "clock", "interface", "method", "parameters", "properties"),
    *("operations", "block_bits", "cycles_per_block", "core_cycles_per_block"),
}


def import_reports(
    store: Store,
    files: Sequence[str | os.PathLike[str]],
    design: DesignLike,
    variant: str | None,
    settings: Mapping[str, Any],
    clock: str | None,
) -> Result:
    variant = variant or DEFAULT_VARIANT
    descriptor = declared_variant(design, variant, settings)
    run = read_run([Path(file).expanduser() for file in files])
    frequency = frequency_of(run, clock, descriptor.clock)
    declared = descriptor.model_dump(mode="json", include=_DECLARED, exclude_defaults=True)
    inputs = _report_files(run)
    identity = short_id(
        {
            # The decoded text, so that a copy with other line ends is the same report.
            "reports": sorted(digest_bytes(report.source.text.encode()) for report in run.reports),
            "declared": declared,
            "variant": variant,
            "clock": frequency.clock.name if frequency.clock else None,
        }
    )
    result = _assemble(identity, descriptor, variant, run, frequency, list(inputs))
    as_yaml = json.dumps(declared | {"variants": {variant: {}}}, indent=1, ensure_ascii=False)
    return store.save(result, inputs | {"design.yaml": as_yaml.encode()})


def _report_files(run: VendorRun) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for number, report in enumerate(run.reports, 1):
        path = report.source.path
        name = path.name.encode(errors="replace").decode()
        # With this ending, the file is found again when its folder is imported.
        name += "" if path.suffix in (".rpt", ".summary") else ".rpt"
        name = f"{number}-{name}" if f"reports/{name}" in files else name
        files[f"reports/{name}"] = read_bytes(path)
    return files


def _assemble(
    identity: str,
    descriptor: Descriptor,
    variant: str,
    run: VendorRun,
    frequency: Frequency,
    report_names: list[str],
) -> Result:
    usage, failure = run.usage, run.failure
    figures = usage.figures if usage else {}
    whole = {name: round(count) for name, count in figures.items()}
    rows = _measurements(descriptor, frequency.mhz, figures.get("area"))
    before_failure = STAGES[STAGES.index(failure.stage) - 1] if failure else None
    result = Result(
        id=identity,
        design=descriptor.name,
        variant=variant,
        algorithm=descriptor.algorithm or descriptor.name,
        interface=descriptor.interface,
        method=descriptor.method,
        properties=descriptor.properties.stated(),
        parameters=dict(descriptor.parameters),
        target=run.part.target,
        device=run.part.device,
        speed_grade=run.part.speed_grade,
        status="failed" if failure else "ok",
        stage=None if before_failure == "verify" else before_failure or run.stage,
        failed_stage=failure.stage if failure else None,
        message=failure.message if failure else None,
        warnings=_warnings(descriptor, run, frequency),
        unranked_reason=_unranked_reason(run, frequency),
        fmax_mhz=frequency.mhz,
        area=figures.get("area"),
        area_unit=usage.area_unit if usage else None,
        luts=whole.get("luts"),
        ffs=whole.get("ffs"),
        slices=whole.get("slices"),
        brams=figures.get("brams"),
        dsps=figures.get("dsps"),
        operation=rows[0].operation,
        block_bits=rows[0].block_bits,
        cycles_per_block=rows[0].cycles_per_block,
        core_cycles_per_block=rows[0].core_cycles_per_block,
        cycles_source=rows[0].cycles_source,
        throughput_mbps=rows[0].throughput_mbps,
        throughput_per_area=rows[0].throughput_per_area,
        origin="imported",
        method_version=None,
        tools={run.tool: run.version},
        created_at=now(),
        measurements=rows,
        details={
            "area_note": usage.note if usage else None,
            "timing_note": run.timing.note if run.timing and frequency.mhz else None,
            "clock": frequency.clock.name if frequency.clock else None,
            "timing": frequency.clock.evidence if frequency.clock else None,
            "reports": report_names,
        },
    )
    return replace(result, empty_reasons=_empty_reasons(run, frequency, result))


def _measurements(
    descriptor: Descriptor, mhz: float | None, area: float | None
) -> tuple[Measurement, ...]:
    rows = []
    for name, declared in descriptor.declared_operations().items():
        mbps = metrics.throughput_mbps(declared.block_bits, declared.cycles_per_block, mhz)
        rows.append(
            Measurement(
                operation=name,
                **declared.model_dump(),
                cycles_source="declared" if declared.cycles_per_block else None,
                frequency_mhz=mhz,
                throughput_mbps=mbps,
                throughput_per_area=metrics.throughput_per_area(mbps, area),
            )
        )
    return tuple(rows)


def _warnings(descriptor: Descriptor, run: VendorRun, frequency: Frequency) -> list[str]:
    found = [*run.warnings, *(run.usage.warnings if run.usage else ()), *frequency.warnings]
    if run.top and run.top.casefold() != descriptor.top.casefold():
        found.append(
            f"the reports are of '{run.top}', but the descriptor's top is '{descriptor.top}'. "
            f"The figures are those of all of '{run.top}'."
        )
    if run.failure:
        return found
    if "area" not in (run.usage.figures if run.usage else ()):
        found.append(f"no area: {_gap(run, 'area')}.")
    elif reason := _unfit_counts(run):
        found.append(f"{reason}.")
    if frequency.gap:
        found.append(f"no frequency: {frequency.gap}.")
    return list(dict.fromkeys(found))


def _unranked_reason(run: VendorRun, frequency: Frequency) -> str | None:
    if run.failure:
        return f"the run did not finish its {run.failure.stage} stage"
    return _unfit_counts(run) or frequency.doubt


def _unfit_counts(run: VendorRun) -> str | None:
    """Why the counts would put the result in a group of a ranking where it does not belong."""
    if not run.usage or "area" not in run.usage.figures:
        return _gap(run, "area")
    if run.usage.figures["area"] == 0:
        return "the core uses no logic"
    if run.usage_stage == "synth" != run.stage:
        return "the area is from synthesis, but the timing is from a later stage"
    for name, blocks in (("brams", "block RAM"), ("dsps", "DSPs")):
        if name not in run.usage.figures:
            return f"its use of {blocks} is unknown: {_gap(run, name)}"
    return run.usage.doubt


def _gap(run: VendorRun, figure: str) -> str:
    if run.usage is None:
        return "no utilization report was imported"
    return run.usage.gaps.get(figure, "the reports do not count them")


def _empty_reasons(run: VendorRun, frequency: Frequency, result: Result) -> dict[str, str]:
    declarable = ("block_bits", "cycles_per_block", "core_cycles_per_block")
    reasons = {name: f"the descriptor declares no {name}" for name in declarable}
    reasons |= {name: _gap(run, name) for name in FIGURES} | {"fmax_mhz": frequency.gap or ""}
    if run.failure:
        reasons |= dict.fromkeys((*FIGURES, "fmax_mhz"), f"the run failed at {run.failure.stage}")

    def first_missing(*names: str) -> str | None:
        return next((reasons[name] for name in names if getattr(result, name) is None), None)

    no_speed = first_missing("fmax_mhz", "cycles_per_block", "block_bits")
    reasons |= {
        "throughput_mbps": no_speed or "",
        "throughput_per_area": no_speed or first_missing("area") or "the core uses no logic",
        **dict.fromkeys(("device", "speed_grade"), "the reports do not state it"),
        **dict.fromkeys(("overhead_cycles", "latency_ns"), "an imported core is not simulated"),
        **dict.fromkeys(("power_mw", "energy_pj_per_bit"), "power reports are not imported"),
    }
    return {name: reason for name, reason in reasons.items() if getattr(result, name) is None}
