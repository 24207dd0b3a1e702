"""The public Python interface. `athena` exports these names."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from athena import locations
from athena.analysis.rank import RANK_FIELDS, rank
from athena.campaign.benchmark import benchmark
from athena.campaign.importing import import_reports
from athena.campaign.jobs import DesignLike, Request, plan_jobs
from athena.campaign.optimize import optimize as run_search
from athena.campaign.search_plan import Aim, plan_searches
from athena.campaign.search_report import Optimization
from athena.design.loader import load_design
from athena.design.targets import describe_targets
from athena.flow.runner import Workshop
from athena.model.errors import AthenaError, InputError, list_some
from athena.model.result import FLAT_FIELDS, Result
from athena.search.budget import DEFAULT_BUDGET, Budget
from athena.search.goal import Goal
from athena.search.strategy import Strategy
from athena.store.database import Store
from athena.store.queries import Filters
from athena.toolchain.process import Limits

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["AthenaError", "Database", "InputError", "load_design", "optimize", "run", "targets"]

Names = str | Sequence[str] | None


class Database:
    """Stored results. `url` is a path or an SQLite URL; the default is that of the command."""

    def __init__(self, url: str | os.PathLike[str] | None = None) -> None:
        self._store = Store(url)

    def results(
        self,
        *,
        design: Names = None,
        variant: Names = None,
        algorithm: Names = None,
        target: Names = None,
        status: Names = None,
        stage: Names = None,
        verified: bool | None = None,
    ) -> "DataFrame":
        """A row for each result that matches, oldest first."""
        filters = Filters(
            design=_listed(design),
            variant=_listed(variant),
            algorithm=_listed(algorithm),
            target=_listed(target),
            status=_listed(status),
            stage=_listed(stage),
            verified=verified,
        )
        return _frame(self._store.results(filters), FLAT_FIELDS)

    def show(self, id: str) -> Result:
        """One result whole, by its id or the start of it."""
        return self._store.result(id)

    def rank(
        self,
        by: str = "tpa",
        *,
        target: Names = None,
        operation: str | None = None,
        verified: bool | None = None,
    ) -> "DataFrame":
        """The best result of each algorithm. `rank` counts from 1 within each `group`."""
        filters = Filters(target=_listed(target), verified=verified)
        return _frame(rank(self._store, by, filters, operation), RANK_FIELDS)

    def import_reports(
        self,
        files: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
        *,
        design: DesignLike,
        variant: str | None = None,
        set: Mapping[str, Any] | None = None,
        clock: str | None = None,
    ) -> Result:
        """Stores the result of one Vivado or Quartus run, given its reports or their folder."""
        listed = [files] if isinstance(files, str | os.PathLike) else list(files)
        return import_reports(self._store, listed, design, variant, set or {}, clock)


def run(
    design: DesignLike | Sequence[DesignLike],
    *,
    target: Names = None,
    variant: Names = None,
    set: Mapping[str, Any] | None = None,
    stage: str = "route",
    seed: int = 1,
    netlist: bool = False,
    jobs: int = 1,
    timeout: float = Limits.seconds,
    memory: float = Limits.memory_gb,
    db: Database | str | os.PathLike[str] | None = None,
) -> list[Result]:
    """Does what `athena run` does, and gives a result for each design, variant and target.

    A run that fails is returned with its `status` and `message`. A descriptor or argument
    that cannot be used raises InputError before any tool starts.
    """
    workshop = _workshop(jobs, timeout, memory)
    request = Request(
        designs=[design] if isinstance(design, str) or not isinstance(design, Sequence) else design,
        targets=_listed(target),
        variants=_listed(variant),
        settings=set or {},
        stage=stage,
        seed=seed,
        netlist=netlist,
    )
    outcomes = benchmark(plan_jobs(request), _store(db), workshop, jobs)
    return [outcome.result for outcome in outcomes]


def optimize(
    design: DesignLike,
    *,
    target: str | None = None,
    variant: Names = None,
    goal: str = "tpa",
    max_area: float | None = None,
    min_throughput: float | None = None,
    min_frequency: float | None = None,
    strategy: str | type[Strategy] = "default",
    budget: int | str = DEFAULT_BUDGET,
    space: str | os.PathLike[str] | None = None,
    explain: bool = True,
    set: Mapping[str, Any] | None = None,
    stage: str = "route",
    seed: int = 1,
    netlist: bool = False,
    jobs: int = 1,
    timeout: float = Limits.seconds,
    memory: float = Limits.memory_gb,
    db: Database | str | os.PathLike[str] | None = None,
) -> Optimization:
    """Does what `athena optimize` does, for one design on one target.

    If no trial can win, `winner` is None and `message` says why.
    """
    workshop = _workshop(jobs, timeout, memory)
    request = Request(
        designs=[design],
        targets=_listed(target),
        variants=_listed(variant),
        settings=set or {},
        stage=stage,
        seed=seed,
        netlist=netlist,
    )
    aim = Aim(
        goal=Goal(goal, max_area, min_throughput, min_frequency),
        strategy=strategy,
        budget=Budget.read(budget),
        space=None if space is None else Path(space),
        explains=explain,
    )
    plan, *others = plan_searches(request, aim)
    if others:
        labels = list_some(each.baseline.choice.label for each in (plan, *others))
        raise InputError(f"a search is for one target. Pass one of {labels} as 'target'.")
    return run_search(plan, _store(db), workshop, jobs)


def targets() -> "DataFrame":
    """A row for each target, with its devices and the notes on its figures."""
    rows = describe_targets()
    return _frame(rows, tuple(rows[0]))


def _workshop(jobs: int, timeout: float, memory: float) -> Workshop:
    if not (jobs >= 1 and timeout > 0 and memory > 0):
        raise InputError("jobs, timeout and memory must be greater than zero.")
    return Workshop(locations.work_folder(), Limits(timeout, memory))


def _store(db: Database | str | os.PathLike[str] | None) -> Store:
    return db._store if isinstance(db, Database) else Store(db)


def _listed(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else list(names or ())


def _frame(rows: list[dict[str, Any]], columns: Sequence[str]) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(rows, columns=list(columns))
