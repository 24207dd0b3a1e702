"""Ranks algorithms by their best result, like with like."""

from collections import defaultdict
from typing import Any

from athena.model.errors import InputError, suggest
from athena.model.result import FLAT_FIELDS
from athena.store.database import Store
from athena.store.queries import GROUP_FIELDS, Filters, best_per_algorithm

# The field that each goal ranks by, and whether more is better.
GOALS = {
    "tpa": ("throughput_per_area", True),
    "throughput": ("throughput_mbps", True),
    "area": ("area", False),
    "energy": ("energy_pj_per_bit", False),
}
RANK_FIELDS = ("group", "rank", *FLAT_FIELDS)
_STAGE_WORDS = {"route": "routed", "place": "placed only", "synth": "synthesized only"}


def rank(store: Store, by: str, filters: Filters, operation: str | None) -> list[dict[str, Any]]:
    if by not in GOALS:
        raise InputError(f"cannot rank by '{by}'. {suggest(by, GOALS, 'goals')}")
    metric, highest_wins = GOALS[by]
    groups: dict[tuple[Any, ...], list[dict[str, Any]]] = defaultdict(list)
    for row in store.rows(best_per_algorithm(metric, highest_wins, filters, operation)):
        groups[tuple(row[name] for name in GROUP_FIELDS)].append(row)

    ranked = []
    for rows in sorted(groups.values(), key=lambda rows: _describe_group(rows[0])):
        rows.sort(key=lambda row: (-row[metric] if highest_wins else row[metric], row["algorithm"]))
        first_places: dict[float, int] = {}
        for place, row in enumerate(rows, 1):
            # Equal figures share a rank.
            row |= {
                "group": _describe_group(row),
                "rank": first_places.setdefault(row[metric], place),
            }
            ranked.append({name: row[name] for name in RANK_FIELDS})
    return ranked


def _describe_group(row: dict[str, Any]) -> str:
    blocks = [name for name, key in (("block RAM", "uses_bram"), ("DSP", "uses_dsp")) if row[key]]
    parts = [
        row["target"],
        _STAGE_WORDS.get(row["stage"], row["stage"]),
        row["operation"],
        row["key_bits"] and f"{row['key_bits']}-bit key",
        row["digest_bits"] and f"{row['digest_bits']}-bit digest",
        f"with {' and '.join(blocks)}" if blocks else "logic only",
        f"area in {row['area_unit']}",
        row["origin"],
        row["method_version"] and f"method {row['method_version']}",
    ]
    return ", ".join(filter(None, parts))
