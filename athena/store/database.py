"""Saves results and reads them back."""

import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, fields, replace
from typing import Any

from sqlalchemy import Connection, RowMapping, Select, delete, insert, select, update

from athena import locations
from athena.model.digest import digest_bytes
from athena.model.errors import AthenaError, InputError, list_some
from athena.model.result import FLAT_FIELDS, Measurement, Result, Verification
from athena.store import queries, schema
from athena.store.engine import Connector
from athena.store.queries import Filters


class Store:
    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        self._connector = Connector(locations.database_location(location))
        self.name = self._connector.name

    def prepare(self) -> None:
        """Proves that the database can be written, before hours are spent on what goes into it."""
        with self._connector.writing():
            pass

    def check_readable(self) -> None:
        with self._connector.reading():
            pass

    def save(self, result: Result, inputs: Mapping[str, bytes]) -> Result:
        """Stores a result once. A repeat may add to what is known, but never take a figure away."""
        with self._connector.writing() as connection:
            _save_verifications(connection, result.verifications)
            result = replace(result, **_withdrawal(connection, result))
            stored = _load(connection, result.id)
            if stored and _strength(stored) > _strength(result):
                # A failure is reported, but a pruned run may as well be the finished one.
                is_known = stored.status == "ok" and result.status in ("ok", "pruned")
                return stored if is_known else result
            if stored:
                result = replace(result, created_at=stored.created_at)
            _write(connection, result, inputs, is_new=stored is None)
        return result

    def save_verifications(self, verifications: Iterable[Verification]) -> None:
        with self._connector.writing() as connection:
            _save_verifications(connection, verifications)

    def writing(self) -> AbstractContextManager[Connection]:
        return self._connector.writing()

    def rows(self, query: Select[Any]) -> list[dict[str, Any]]:
        with self._connector.reading() as connection:
            return [dict(row) for row in connection.execute(query).mappings()] if connection else []

    def results(self, filters: Filters) -> list[dict[str, Any]]:
        return self.rows(queries.flat_results(filters))

    def flat_by_id(self, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
        batches = (ids[start : start + 500] for start in range(0, len(ids), 500))
        every = queries.flat_results(Filters())
        found = (self.rows(every.where(schema.results.c.id.in_(batch))) for batch in batches)
        return {row["id"]: row for rows in found for row in rows}

    def result(self, id_or_prefix: str) -> Result:
        column = schema.results.c.id
        starts = column.startswith(id_or_prefix.strip(), autoescape=True)
        ids = [
            row["id"] for row in self.rows(select(column).where(starts).order_by(column).limit(7))
        ]
        if len(ids) > 1:
            raise InputError(
                f"'{id_or_prefix}' begins several ids: {list_some(ids)}. Type more of it."
            )
        with self._connector.reading() as connection:
            found = _load(connection, ids[0]) if connection and ids else None
        if found is None:
            raise InputError(
                f"{self.name} has no result '{id_or_prefix}'. 'athena results' lists them."
            )
        return found

    def inputs(self, result_id: str) -> dict[str, bytes]:
        query = (
            select(schema.inputs.c.name, schema.blobs.c.digest, schema.blobs.c.zlib_content)
            .join(schema.blobs)
            .where(schema.inputs.c.result_id == result_id)
            .order_by(schema.inputs.c.name)
        )
        files = {}
        for row in self.rows(query):
            with suppress(zlib.error):
                files[row["name"]] = zlib.decompress(row["zlib_content"])
            if row["name"] not in files or digest_bytes(files[row["name"]]) != row["digest"]:
                raise AthenaError(
                    f"{self.name}: the stored {row['name']} differs from the file that result "
                    f"{result_id} was made from. Restore the database from a backup."
                )
        return files


def _strength(result: Result) -> tuple[bool, ...]:
    is_checked_twice = "netlist" in (result.verified_by or "")
    return (
        result.status == "ok",
        result.status != "pruned",
        result.stage == "route",
        result.verified,
        is_checked_twice,
        bool(result.details.get("modules")),
    )


def _write(
    connection: Connection, result: Result, inputs: Mapping[str, bytes], is_new: bool
) -> None:
    sizes = {name: result.properties.get(name) for name in ("key_bits", "digest_bits")}
    row = result.flat() | sizes | {"details": result.details}
    if is_new:
        connection.execute(insert(schema.results), row)
    else:
        connection.execute(update(schema.results).where(schema.results.c.id == result.id), row)
        for table in (schema.measurements, schema.inputs):
            connection.execute(delete(table).where(table.c.result_id == result.id))
    for position, measurement in enumerate(result.measurements):
        key = {"result_id": result.id, "position": position}
        connection.execute(insert(schema.measurements), asdict(measurement) | key)
    for name, content in inputs.items():
        digest = digest_bytes(content)
        if not connection.scalar(select(schema.blobs.c.digest).filter_by(digest=digest)):
            blob = {"digest": digest, "zlib_content": zlib.compress(content)}
            connection.execute(insert(schema.blobs), blob)
        connection.execute(
            insert(schema.inputs), {"result_id": result.id, "name": name, "digest": digest}
        )


def _save_verifications(connection: Connection, verifications: Iterable[Verification]) -> None:
    table = schema.verifications
    for verification in verifications:
        status = connection.scalar(select(table.c.status).filter_by(id=verification.id))
        if status != "ok":
            connection.execute(delete(table).filter_by(id=verification.id))
            connection.execute(insert(table), asdict(verification))
        if verification.refuted_netlist:
            of_core = select(schema.results.c.id).filter_by(core_id=verification.core_id)
            for stored in filter(
                None, [_load(connection, id) for id in connection.scalars(of_core).all()]
            ):
                if changes := _withdrawal(connection, stored):
                    connection.execute(update(schema.results).filter_by(id=stored.id), changes)


def _withdrawal(connection: Connection, result: Result) -> dict[str, Any]:
    """What a result loses once its netlist has given a wrong answer, before or since."""
    netlist, table = result.details.get("netlist"), schema.verifications
    query = select(table.c.kind, table.c.message).filter_by(
        core_id=result.core_id, refuted_netlist=netlist
    )
    check = connection.execute(query).first() if netlist and result.status == "ok" else None
    if check is None:
        return {}
    warnings = list(dict.fromkeys([*result.warnings, check.message]))
    reason = "its netlist has given a wrong answer"
    if check.kind == "equivalence":
        reason = "its netlist could not be shown equivalent to the RTL"
    return {"verified": False, "verified_by": None, "unranked_reason": reason, "warnings": warnings}


def _load(connection: Connection, result_id: str) -> Result | None:
    row = connection.execute(select(schema.results).filter_by(id=result_id)).mappings().first()
    if row is None:
        return None
    measured = select(schema.measurements).filter_by(result_id=result_id).order_by("position")
    checked = (
        select(schema.verifications).filter_by(core_id=row["core_id"]).order_by("created_at", "id")
    )
    return Result(
        **{name: row[name] for name in (*FLAT_FIELDS, "details")},
        measurements=tuple(_measurement(r) for r in connection.execute(measured).mappings()),
        verifications=tuple(
            Verification(**dict(r)) for r in connection.execute(checked).mappings()
        ),
    )


def _measurement(row: RowMapping) -> Measurement:
    return Measurement(**{field.name: row[field.name] for field in fields(Measurement)})
