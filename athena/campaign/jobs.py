"""Plans the jobs of a command. All input is read here, before any tool runs."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from athena.design.loader import Design, load_design, select_cores
from athena.design.targets import choose_target, declared_targets, resolve_options
from athena.model.core import Core
from athena.model.errors import InputError, suggest
from athena.model.options import Options
from athena.model.result import STAGES
from athena.model.target import TargetChoice
from athena.verify.bench import is_vhdl_bench
from athena.verify.rsp import VectorFile, read_rsp

DesignLike = Design | str | os.PathLike[str]
MAX_SEED = 2**31 - 1


@dataclass(frozen=True, kw_only=True)
class Request:
    designs: Sequence[DesignLike]
    targets: Sequence[str] = ()
    variants: Sequence[str] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    vector_files: Sequence[Path] = ()
    stage: str = "route"
    seed: int = 1
    netlist: bool = False


@dataclass(frozen=True, kw_only=True)
class Job:
    core: Core
    choice: TargetChoice
    options: Options
    vectors: tuple[VectorFile, ...]
    stage: str
    seed: int
    netlist: bool
    modules: bool = True  # find the area by module, which takes a second synthesis

    @property
    def label(self) -> str:
        return f"{self.core.label} on {self.choice.label}"

    def goes_to(self, stage: str) -> bool:
        return STAGES.index(self.stage) >= STAGES.index(stage)


def plan_jobs(request: Request) -> list[Job]:
    if request.stage not in STAGES:
        mend = suggest(request.stage, STAGES, "stages")
        raise InputError(f"unknown stage '{request.stage}'. {mend}")
    if not isinstance(request.seed, int) or not 0 <= request.seed <= MAX_SEED:
        raise InputError(f"the seed must be a whole number from 0 to {MAX_SEED}.")
    named_targets = [choose_target(text) for text in request.targets]
    jobs: dict[object, Job] = {}
    for entry in request.designs:
        design = entry if isinstance(entry, Design) else load_design(entry)
        for core in select_cores(design, request.variants, request.settings):
            vectors = tuple(map(read_rsp, request.vector_files or core.vector_files))
            if request.netlist or request.stage == "verify":
                _require_something_to_check(core, vectors, request.netlist)
            for choice in named_targets or declared_targets(core):
                jobs[design.path, core.variant, choice.model_dump_json()] = Job(
                    core=core,
                    choice=choice,
                    options=resolve_options(core, choice.target),
                    vectors=vectors,
                    stage=request.stage,
                    seed=request.seed,
                    netlist=request.netlist,
                )
    return list(jobs.values())


def _require_something_to_check(core: Core, vectors: tuple[VectorFile, ...], netlist: bool) -> None:
    bench = core.testbench
    if vectors and not core.descriptor.interface:
        problem = "has no 'interface' through which to apply vectors."
    elif vectors or (bench and not (netlist and is_vhdl_bench(bench))):
        return
    elif bench:
        problem = "has only a VHDL testbench, which cannot run on a netlist. Add vectors."
    elif core.descriptor.interface:
        problem = "has nothing to check. Add 'vectors', or pass --vectors to 'athena verify'."
    else:
        problem = "has nothing to check. Give it a 'testbench', or an 'interface' and 'vectors'."
    raise InputError(f"{core.places.of()}: '{core.label}' {problem}")
