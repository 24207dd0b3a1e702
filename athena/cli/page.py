"""Longer views for people: one result whole, the targets, and the tools."""

from collections.abc import Iterator
from typing import Any

from athena import locations
from athena.cli.output import Row
from athena.cli.tables import (
    EMPTY,
    Column,
    console,
    number,
    number_column,
    print_pairs,
    print_table,
    print_verifications,
    text_column,
)

_SECTIONS = {
    "What": "id design variant algorithm interface method properties parameters target device "
    "speed_grade",
    "Outcome": "status stage failed_stage message warnings unranked_reason",
    "Hardware": "fmax_mhz area area_unit luts ffs slices brams dsps power_mw energy_pj_per_bit",
    "Speed": "operation block_bits cycles_per_block core_cycles_per_block overhead_cycles "
    "cycles_source throughput_mbps throughput_per_area latency_ns",
    "Trust": "verified verified_by origin method_version options seed tools cpu_seconds run_dir "
    "created_at",
}
_DETAILS = (
    "area_note",
    "timing_note",
    "clock",
    "vhdl_standard",
    "cells",
    "harness",
    "devices_passed_over",
)
_MEASUREMENTS = (
    text_column("operation", "operation"),
    Column("message", lambda m: f"{m['message_bytes']:,} bytes" if m["message_bytes"] else "long"),
    number_column("cycles/block", "cycles_per_block"),
    number_column("cycles", "message_cycles"),
    number_column("Mbit/s", "throughput_mbps", 1),
    number_column("Mbit/s/area", "throughput_per_area", 3),
)
_MODULES = (
    text_column("module", "module"),
    number_column("instances", "instances"),
    number_column("area", "luts"),
    number_column("FFs", "ffs"),
    number_column("BRAMs", "brams", spare=1),
    number_column("DSPs", "dsps", spare=1),
)
_STAGES = (
    text_column("stage", "name"),
    number_column("seconds", "wall_seconds", 2),
    number_column("CPU seconds", "cpu_seconds", 2),
    number_column("peak MB", "peak_memory_mb"),
)


def print_result(rows: list[Row]) -> None:
    (result,) = rows
    details = result["details"]
    for title, names in _SECTIONS.items():
        heading(title, first=title == "What")
        print_pairs(_described(result, names.split(), result["empty_reasons"]))
    heading("Method")
    print_pairs(_described(details, [*_DETAILS, "timing", "reports"], {}))
    heading("Measurements")
    print_table(_MEASUREMENTS, list(result["measurements"]))
    if result["verifications"]:
        heading("Every check of this core")
        print_verifications(list(result["verifications"]))
    if modules := details.get("modules"):
        heading("Area by module, each synthesized apart")
        print_table(_MODULES, modules)
    if path := details.get("critical_path"):
        heading("Critical path")
        print_pairs(_summary_of_path(path, details.get("critical_signals") or []))
    if details.get("stages"):
        heading("Stages")
        print_table(_STAGES, details["stages"])
    heading("To get its reports" if result["origin"] == "imported" else "To reproduce it")
    is_repeatable = result["origin"] == "measured" and result["status"] in ("ok", "failed")
    command = "reproduce {}" if is_repeatable else "show {} --inputs FOLDER"
    console().print(f"athena {command.format(result['id'])}", soft_wrap=True)


def print_targets(rows: list[Row]) -> None:
    for index, target in enumerate(rows):
        heading(f"{target['name']}: {target['title']}", first=index == 0)
        devices = ", ".join(
            f"{device['name']} ({number(device['capacity'].get('luts'))}"
            f"{'' if device['automatic'] else ', only if named'})"
            for device in target["devices"]
        )
        area = f"{target['area_unit']}. {target['area_note']}"
        print_pairs([("devices", devices), ("area", area), ("timing", target["timing_note"])])


def print_tools(rows: list[Row], db: str | None) -> None:
    columns = (
        text_column("tool", "tool"),
        text_column("status", "status"),
        text_column("for", "needed_for", spare=1),
        text_column("source", "source"),
        Column("version", lambda row: (row["version"] or EMPTY).partition(" (sha256")[0], spare=2),
    )
    print_table(columns, rows)
    if advice := [(row["tool"], row["advice"]) for row in rows if row["advice"]]:
        heading("What to do")
        print_pairs(advice)
    heading("Places")
    own_builds = ", ".join(row["variable"] for row in rows)
    print_pairs(
        [
            ("database", f"{locations.database_location(db)} (ATHENA_DB)"),
            ("runs and cache", f"{locations.shown(locations.work_folder())} (ATHENA_WORK)"),
            ("pinned tools", f"{locations.tools_folder()} (ATHENA_TOOLS_DIR)"),
            ("your own builds", f"name the program in {own_builds}"),
        ]
    )


def heading(title: str, first: bool = False) -> None:
    console().print(title if first else f"\n{title}", style="bold underline", soft_wrap=True)


def _described(row: Row, names: list[str], reasons: dict[str, str]) -> Iterator[tuple[str, str]]:
    for name in names:
        if name in reasons:
            yield name, f"{EMPTY} ({reasons[name]})"
        elif row.get(name) not in (None, [], {}):
            yield name, _as_text(row[name])


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}={_as_text(item)}" for key, item in _leaves(value))
    if isinstance(value, list):
        return "\n".join(map(_as_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.7g}" if isinstance(value, float) else str(value)


def _leaves(mapping: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in mapping.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", leaf) for inner, leaf in _leaves(value))
        elif value is not None:
            yield key, value


def _summary_of_path(path: list[Row], signals: list[str]) -> Iterator[tuple[str, str]]:
    yield "signals", " -> ".join(signals)
    for kind in dict.fromkeys(segment["kind"] for segment in path):
        delays = [segment["delay_ns"] for segment in path if segment["kind"] == kind]
        yield kind, f"{sum(delays):.2f} ns" + (f" in {len(delays)} steps" * (len(delays) > 1))
