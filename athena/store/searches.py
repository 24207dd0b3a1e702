"""Keeps a search's trials as they end, so that it can resume."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import func, insert, select, update

from athena.store.database import Store
from athena.store.schema import results, searches, trials

_MOST_EARLIER_RESULTS = 2000


class SearchLog:
    def __init__(self, store: Store, search_id: str, about: Mapping[str, Any]) -> None:
        self._store, self._id = store, search_id
        with store.writing() as connection:
            spent = connection.scalar(select(searches.c.wall_seconds).filter_by(id=search_id))
            if spent is None:
                connection.execute(insert(searches), {"id": search_id, "wall_seconds": 0, **about})
        self.earlier_wall_seconds: float = spent or 0.0

    def records(self) -> list[dict[str, Any]]:
        query = select(trials.c.record).filter_by(search_id=self._id).order_by(trials.c.position)
        return [row["record"] for row in self._store.rows(query)]

    def add(self, record: Mapping[str, Any], wall_seconds: float) -> None:
        row = {name: record[name] for name in ("result_id", "status", "cpu_seconds")}
        with self._store.writing() as connection:
            last = connection.scalar(
                select(func.max(trials.c.position)).filter_by(search_id=self._id)
            )
            key = {"search_id": self._id, "position": (last or 0) + 1}
            connection.execute(insert(trials), {**key, **row, "record": record})
            connection.execute(
                update(searches).filter_by(id=self._id), {"wall_seconds": wall_seconds}
            )

    def name_winner(self, result_id: str | None) -> None:
        with self._store.writing() as connection:
            connection.execute(update(searches).filter_by(id=self._id), {"winner_id": result_id})

    def earlier_results(self, target: str) -> list[dict[str, Any]]:
        """The newest routed results on a target that can rank, other than this search's own."""
        own = select(trials.c.result_id).filter_by(search_id=self._id)
        names = ("core_id", "algorithm", "speed_grade", "options", "seed", "area", "fmax_mhz")
        query = (
            select(*(results.c[name] for name in names))
            .filter_by(target=target, status="ok", origin="measured", unranked_reason=None)
            .where(results.c.fmax_mhz.is_not(None), results.c.id.not_in(own))
            .order_by(results.c.created_at.desc(), results.c.id)
            .limit(_MOST_EARLIER_RESULTS)
        )
        return self._store.rows(query)
