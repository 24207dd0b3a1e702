"""Plans the searches of a command. All input is read here, before any tool runs."""

import inspect
import sys
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from athena.campaign.jobs import Job, Request, plan_jobs
from athena.campaign.proof import can_simulate_netlist
from athena.campaign.provenance import input_files, result_id
from athena.design.targets import check_mapping
from athena.flow.templates import template_sources
from athena.model.core import Places
from athena.model.digest import digest_bytes, short_id
from athena.model.errors import InputError, suggest
from athena.model.target import Target
from athena.search.budget import Budget
from athena.search.goal import Goal
from athena.search.registry import find_strategy
from athena.search.search import Search, flattened
from athena.search.space import Space, load_space
from athena.search.strategy import Strategy

_RANKED_APART = ("synth.bram", "synth.dsp")


@dataclass(frozen=True, kw_only=True)
class Aim:
    goal: Goal
    strategy: str | type[Strategy]
    budget: Budget
    space: Path | None = None
    explains: bool = True

    @property
    def strategy_name(self) -> str:
        return self.strategy if isinstance(self.strategy, str) else self.strategy.__qualname__


@dataclass(frozen=True, kw_only=True)
class SearchPlan:
    id: str
    aim: Aim
    kind: type[Strategy]
    jobs: Mapping[str, Job]  # each variant's plain run, the baseline first
    search: Search
    warnings: tuple[str, ...]

    @property
    def baseline(self) -> Job:
        return next(iter(self.jobs.values()))

    @property
    def label(self) -> str:
        return f"{self.baseline.core.descriptor.name} on {self.baseline.choice.label}"


def plan_searches(request: Request, aim: Aim) -> list[SearchPlan]:
    """One for each design and target, over all the variants that were named."""
    if request.stage == "verify":
        raise InputError("a search cannot end at --stage verify. Use synth, place or route.")
    kind = find_strategy(aim.strategy)
    plans = []
    for design in request.designs:
        by_target = defaultdict(list)
        for job in plan_jobs(replace(request, designs=[design])):
            by_target[job.choice.label].append(job)
        plans += [_plan(jobs, aim, kind) for jobs in by_target.values()]
    return list({plan.id: plan for plan in plans}.values())


def _plan(named: list[Job], aim: Aim, kind: type[Strategy]) -> SearchPlan:
    first, *others = sorted(named, key=lambda job: job.core.variant != "default")
    jobs = {job.core.variant: job for job in (first, *others) if _kind_of(job) == _kind_of(first)}
    unlike = [job for job in others if job.core.variant not in jobs]
    target = first.choice.target
    is_routed = first.goes_to("route") and target.router is not None
    _check_goal(aim.goal, list(jobs.values()), is_routed)
    space, places = load_space(target.name, aim.space)
    _check_algorithms(space, places, target)
    if key := next(filter(space.options.get, _RANKED_APART), None):
        raise InputError(
            f"{places.of('options', key)}: results with and without '{key}' rank apart, so it "
            "cannot be searched. Set it in the descriptor, or with --set."
        )
    fixed = set(flattened(first.core.forced_options.model_dump(exclude_unset=True)))
    fixed |= set(_RANKED_APART)
    if not all(map(can_simulate_netlist, jobs.values())):
        fixed |= set(space.needs_vectors)
    search = Search(
        goal=aim.goal,
        seed=first.seed,
        space=space,
        target=target,
        defaults={variant: job.options for variant, job in jobs.items()},
        fixed=frozenset(fixed),
        is_routed=is_routed,
    )
    mappings = template_sources([f"fpga/mappings/{name}.j2" for name in _mappings(space, places)])
    identity = [
        [(result_id(job, job.choice.device), job.netlist) for job in jobs.values()],
        [{n: digest_bytes(text) for n, text in input_files(job).items()} for job in jobs.values()],
        [vars(aim.goal), aim.strategy_name, _source_of(kind), space.model_dump(), sorted(fixed)],
        {name: digest_bytes(text) for name, text in mappings.items()},
    ]
    warnings = tuple(
        f"variant '{job.core.variant}' is left out: it does not rank with '{first.core.variant}', "
        "as their algorithms, operations, key or digest sizes, or block RAM or DSP options differ."
        for job in unlike
    )
    return SearchPlan(
        id=short_id(identity), aim=aim, kind=kind, jobs=jobs, search=search, warnings=warnings
    )


def _kind_of(job: Job) -> object:
    descriptor = job.core.descriptor
    sizes = descriptor.properties.key_bits, descriptor.properties.digest_bits
    operation = next(iter(descriptor.declared_operations()))
    blocks = job.options.synth.bram, job.options.synth.dsp
    return (descriptor.algorithm or descriptor.name).lower(), operation, sizes, blocks


def _source_of(kind: type[Strategy]) -> str | None:
    """A user's strategy that has been edited is another one."""
    try:
        is_built_in = kind.__module__.startswith("athena.")
        return None if is_built_in else inspect.getsource(sys.modules[kind.__module__])
    except (KeyError, OSError, TypeError):
        return None


def _check_goal(goal: Goal, jobs: list[Job], is_routed: bool) -> None:
    target = jobs[0].choice.target
    if goal.needs_frequency and not is_routed:
        cause = "only --stage route gives one" if target.router else f"{target.name} has no router"
        raise InputError(
            f"this goal needs a frequency, and {cause}. Use --goal area, with no limit on speed."
        )
    for core in (job.core for job in jobs):
        name, operation = next(iter(core.descriptor.declared_operations().items()))
        is_measured = name is not None and name == core.descriptor.interface
        needs_bits = goal.name in ("tpa", "throughput") or goal.min_throughput
        lacks_cycles = not (is_measured or operation.cycles_per_block)
        if (needs_bits and not operation.block_bits) or (
            lacks_cycles and (needs_bits or goal.name == "latency-area")
        ):
            raise InputError(
                f"{core.places.of('cycles_per_block')}: this goal needs 'block_bits' and "
                f"'cycles_per_block', and '{core.label}' gives one as unknown. State both, or use "
                "--goal area."
            )


def _check_algorithms(space: Space, places: Places, target: Target) -> None:
    """One that only this family lacks is skipped, so that a space can serve several."""
    for noun, known in (
        ("placer", {*target.placers, "heap", "sa", "static"}),
        ("router", {*target.routers, "router1", "router2"}),
    ):
        for name in set(space.options.get(f"pnr.{noun}") or ()) - known - {None}:
            mend = suggest(name, sorted(known), f"{noun}s")
            raise InputError(
                f"{places.of('options', f'pnr.{noun}')}: there is no {noun} '{name}'. {mend}"
            )


def _mappings(space: Space, places: Places) -> list[str]:
    key = "synth.mapping"
    named = {name: places.of("options", key) for name in space.options.get(key) or ()}
    for goal, options in space.gmu1.goals.items():
        named |= {options[key]: places.of("gmu1", "goals", goal)} if key in options else {}
    for name, place in named.items():
        check_mapping(name, place)
    return list(named)
