"""The questions that are asked of the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, func, or_, select

from athena.model.result import FLAT_FIELDS
from athena.store.schema import measurements, results

# Results rank together only if they agree on all of these.
GROUP_FIELDS = (
    "target",
    "stage",
    "operation",
    "key_bits",
    "digest_bits",
    "uses_bram",
    "uses_dsp",
    "area_unit",
    "origin",
    "method_version",
)


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A result must match every filter, and any one of each filter's values."""

    design: Sequence[str] = ()
    variant: Sequence[str] = ()
    algorithm: Sequence[str] = ()
    target: Sequence[str] = ()
    status: Sequence[str] = ()
    stage: Sequence[str] = ()
    verified: bool | None = None


def flat_results(filters: Filters) -> Select[Any]:
    columns = [results.c[name] for name in FLAT_FIELDS]
    order = (results.c.created_at, results.c.id)
    return select(*columns).where(*_conditions(filters)).order_by(*order)


def best_per_algorithm(
    metric: str, highest_wins: bool, filters: Filters, operation: str | None
) -> Select[Any]:
    """The best result of each algorithm in each group, for long messages."""
    # The speed fields are those of the operation that is ranked.
    columns: dict[str, ColumnElement[Any]] = {
        name: measurements.c[name] if name in measurements.c else results.c[name]
        for name in (*FLAT_FIELDS, "key_bits", "digest_bits")
    }
    columns["uses_bram"] = func.coalesce(results.c.brams, 0) > 0
    columns["uses_dsp"] = func.coalesce(results.c.dsps, 0) > 0
    is_wanted_row = (
        and_(_is_any(measurements.c.operation, [operation]), measurements.c.message_bytes.is_(None))
        if operation
        else measurements.c.position == 0
    )
    figure = columns[metric]
    place = func.row_number().over(
        partition_by=[*(columns[name] for name in GROUP_FIELDS), func.lower(results.c.algorithm)],
        order_by=[
            figure.desc() if highest_wins else figure,
            results.c.verified.desc(),
            results.c.id,
        ],
    )
    candidates = (
        select(*(column.label(name) for name, column in columns.items()), place.label("place"))
        .join_from(results, measurements)
        .where(results.c.status == "ok", results.c.unranked_reason.is_(None))
        .where(is_wanted_row, figure.is_not(None), *_conditions(filters))
        .subquery()
    )
    return select(*(candidates.c[name] for name in columns)).where(candidates.c.place == 1)


def _conditions(filters: Filters) -> list[ColumnElement[bool]]:
    conditions = [
        _is_any(results.c[name], values)
        for name in ("design", "variant", "algorithm", "status", "stage")
        if (values := getattr(filters, name))
    ]
    if filters.target:
        conditions.append(or_(*map(_is_target, filters.target)))
    if filters.verified is not None:
        conditions.append(results.c.verified == filters.verified)
    return conditions


def _is_target(text: str) -> ColumnElement[bool]:
    family, _, device = text.partition(":")
    is_family = _is_any(results.c.target, [family])
    return and_(is_family, _is_any(results.c.device, [device])) if device else is_family


def _is_any(column: ColumnElement[Any], values: Sequence[str]) -> ColumnElement[bool]:
    return func.lower(column).in_([func.lower(value) for value in values])
