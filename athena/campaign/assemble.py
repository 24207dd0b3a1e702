"""Makes a result, and its run folder, out of a job's evidence."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from athena import __version__
from athena.campaign import figures
from athena.campaign.evidence import Evidence, now, status_after
from athena.campaign.provenance import result_id
from athena.flow.cache import link_or_copy
from athena.flow.fpga.critical_path import signals_along
from athena.model.result import Result, Verification
from athena.toolchain.locks import locked


def assemble_result(evidence: Evidence, work: Path) -> Result:
    job, check = evidence.job, evidence.check
    descriptor, target = job.core.descriptor, job.choice.target
    device = evidence.device or job.choice.device
    usage = evidence.synthesis.usage if evidence.synthesis else {}
    area = usage.get("luts")
    fmax_mhz = figures.routed_frequency_mhz(evidence)
    headline, *other_rows = figures.measurements(evidence, fmax_mhz, area)
    verified_by = _verified_by(evidence.verifications)
    measured_properties: dict[str, Any] = {"hardware_padding": False} if descriptor.padding else {}
    if check and check.digest_bits:
        measured_properties["digest_bits"] = check.digest_bits
    identity = result_id(job, device)
    result = Result(
        id=identity,
        core_id=job.core.id,
        design=descriptor.name,
        variant=job.core.variant,
        algorithm=descriptor.algorithm or descriptor.name,
        interface=descriptor.interface,
        method=descriptor.method,
        properties=descriptor.properties.stated() | measured_properties,
        parameters=dict(job.core.hdl.parameters),
        target=target.name,
        device=device.name if device else None,
        speed_grade=device.speed_grade if device else None,
        status=status_after(evidence.error),
        stage=evidence.completed,
        requested_stage=job.stage,
        failed_stage=evidence.attempting if evidence.error else None,
        message=str(evidence.error) if evidence.error else None,
        warnings=figures.warnings(evidence),
        fmax_mhz=fmax_mhz,
        area=area,
        area_unit=target.area_unit,
        luts=round(usage["luts"]) if usage else None,
        ffs=round(usage["ffs"]) if usage else None,
        brams=usage.get("brams"),
        dsps=usage.get("dsps"),
        operation=headline.operation,
        block_bits=headline.block_bits,
        cycles_per_block=headline.cycles_per_block,
        core_cycles_per_block=headline.core_cycles_per_block,
        overhead_cycles=headline.overhead_cycles,
        cycles_source=headline.cycles_source,
        throughput_mbps=headline.throughput_mbps,
        throughput_per_area=headline.throughput_per_area,
        latency_ns=headline.latency_ns,
        verified=verified_by is not None,
        verified_by=verified_by,
        options=job.options.model_dump(),
        seed=job.seed,
        tools={name: version for run in evidence.runs for name, version in run.tools.items()},
        cpu_seconds=round(sum(run.cpu_seconds for run in evidence.runs), 2),
        run_dir=str(_link_run_folder(evidence, work, identity)),
        created_at=now(),
        measurements=(headline, *other_rows),
        verifications=tuple(evidence.verifications),
        details=_details(evidence),
    )
    return replace(
        result,
        unranked_reason=figures.unranked_reason(evidence, result),
        empty_reasons=figures.empty_reasons(evidence, result),
    )


def _verified_by(checks: list[Verification]) -> str | None:
    """Such as 'vectors (rtl+netlist), testbench (rtl)'. One failed check leaves nothing."""
    if any(check.status != "ok" for check in checks):
        return None
    levels: dict[str, list[str]] = {}
    for check in checks:
        if check.verified:
            levels.setdefault(check.kind, []).append(check.level)
    return ", ".join(f"{kind} ({'+'.join(names)})" for kind, names in levels.items()) or None


def _details(evidence: Evidence) -> dict[str, Any]:
    target, synthesis, layout = evidence.job.choice.target, evidence.synthesis, evidence.layout
    rtl = evidence.rtl
    is_timed = layout is not None and figures.routed_frequency_mhz(evidence) is not None
    path = layout.report.critical_path if layout and is_timed else None
    return {
        "athena_version": __version__,
        "area_note": target.area_note,
        "timing_note": target.timing_note,
        "clock": rtl.clocks.main if rtl else None,
        "netlist": synthesis.core_netlist.digest if synthesis else None,
        "cells": synthesis.cell_counts if synthesis else None,
        "vhdl_standard": rtl.vhdl_top.standard if rtl and rtl.vhdl_top else None,
        "modules": evidence.modules,
        "harness": synthesis.harness_usage if synthesis else None,
        "packed_cells": layout.report.packed_cells if layout else None,
        "critical_path": path and [_shortened(step) for step in path],
        "critical_signals": signals_along(path, evidence.job.core, synthesis.netlist, rtl.netlist)
        if path and synthesis and rtl
        else None,
        "devices_passed_over": list(layout.passed_over) if layout else [],
        "stages": [
            {
                "name": run.name,
                "key": run.key,
                "wall_seconds": run.wall_seconds,
                "cpu_seconds": run.cpu_seconds,
                "peak_memory_mb": run.peak_memory_mb or None,  # too brief to be sampled
            }
            for run in evidence.runs
        ],
    }


def _shortened(step: dict[str, Any]) -> dict[str, Any]:
    """Yosys's names can run to thousands of characters."""
    return {key: value[:200] if isinstance(value, str) else value for key, value in step.items()}


def _link_run_folder(evidence: Evidence, work: Path, identity: str) -> Path:
    """Hard links cost no space, and keep a result's logs when the cache is emptied."""
    # A timeout must not wipe the logs of a finished run with the same id.
    folder = work / "runs" / (f"{identity}-failed" if evidence.error else identity)
    with locked(work / "cache" / "locks" / identity):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for number, run in enumerate(evidence.runs, 1):
            shutil.copytree(
                run.folder, folder / f"{number:02}-{run.name}", copy_function=link_or_copy
            )
    return folder
