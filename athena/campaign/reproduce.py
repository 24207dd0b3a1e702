"""Runs a result again from its stored inputs and an empty cache, and compares the two."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from athena import __version__, locations
from athena.campaign.assemble import assemble_result
from athena.campaign.jobs import Request, plan_jobs
from athena.campaign.pipeline import gather_evidence
from athena.campaign.provenance import PROSE, target_of, write_inputs
from athena.design.targets import read_target, target_files
from athena.flow.runner import StageRunner, Workshop
from athena.model.errors import InputError, list_some
from athena.model.result import Result
from athena.search.search import flattened

# Places, times and wording, and what is compared in another way.
_NOT_COMPARED = {
    *("id", "run_dir", "created_at", "cpu_seconds", "message", "warnings", "empty_reasons"),
    *("tools", "options", "unranked_reason"),
}
_SCRIPTS = ("flows/", "configs/")


@dataclass(frozen=True)
class Reproduction:
    again: Result
    figures: dict[str, tuple[Any, Any]]  # each as stored, and as it is now
    causes: list[str]  # the tools and scripts that differ
    kept_folder: Path | None  # of a run that came out differently

    @property
    def differences(self) -> dict[str, tuple[Any, Any]]:
        return {name: pair for name, pair in self.figures.items() if pair[0] != pair[1]}


def reproduce(
    stored: Result, inputs: Mapping[str, bytes], trusts_scripts: bool, workshop: Workshop
) -> Reproduction:
    """Scripts are commands, so those from a stranger give way to the installed ones."""
    _check_repeatable(stored)
    scripts = {name: content for name, content in inputs.items() if name.startswith(_SCRIPTS)}
    causes = [] if trusts_scripts else _replaced_scripts(stored, scripts)
    used = {
        name: content for name, content in inputs.items() if trusts_scripts or name not in scripts
    }
    (workshop.work / "reproduce").mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="run-", dir=workshop.work / "reproduce"))
    is_kept = False
    try:
        write_inputs(stored, used, folder / "inputs")
        with _first_on_the_path(folder / "inputs" if trusts_scripts else None):
            again = _run(stored, folder, workshop)
        figures = _side_by_side(stored, again)
        causes += _other_causes(stored, again)
        is_kept = any(before != after for before, after in figures.values())
        again = again if is_kept else replace(again, run_dir=None)
        return Reproduction(again, figures, causes, folder if is_kept else None)
    finally:
        if not is_kept:
            shutil.rmtree(folder, ignore_errors=True)


def _side_by_side(stored: Result, again: Result) -> dict[str, tuple[Any, Any]]:
    skipped = set(_NOT_COMPARED)
    if str(stored.unranked_reason).startswith("its netlist"):
        skipped |= {"verified", "verified_by"}  # taken away by a check outside the run
    else:
        skipped -= {"unranked_reason"}
    before, after = stored.flat(), again.flat()
    pairs = {name: (before[name], after[name]) for name in before if name not in skipped}
    pairs["netlist"] = (stored.details.get("netlist"), again.details["netlist"])
    # A later Athena may have more options.
    old, new = flattened(stored.options), flattened(again.options)
    pairs["options"] = (old, {key: new.get(key) for key in old})
    pairs["measurements"] = (
        [*map(asdict, stored.measurements)],
        [*map(asdict, again.measurements)],
    )
    return pairs


def _check_repeatable(stored: Result) -> None:
    if stored.origin != "measured":
        cause = f"was {stored.origin}, and not run by Athena"
    elif stored.status in ("pruned", "timeout"):
        cause = "was stopped before its end"
    else:
        return
    raise InputError(
        f"result {stored.id} {cause}, so there is nothing to reproduce. "
        f"'athena show {stored.id} --inputs FOLDER' writes out what it was made from."
    )


def _run(stored: Result, folder: Path, workshop: Workshop) -> Result:
    request = Request(
        designs=[folder / "inputs" / "design.yaml"],
        targets=[target_of(stored)],
        variants=[stored.variant],
        stage=str(stored.requested_stage),
        seed=stored.seed or 0,
        netlist="netlist" in (stored.verified_by or "")
        or "netlist fails" in (stored.message or ""),
    )
    job = replace(plan_jobs(request)[0], modules=False)
    empty = replace(workshop, work=folder / "work")
    return assemble_result(gather_evidence(job, StageRunner(empty, job.label)), empty.work)


def _replaced_scripts(stored: Result, scripts: Mapping[str, bytes]) -> list[str]:
    differing, missing = [], []
    for name, content in scripts.items():
        if name.startswith("flows/"):
            paths = [path for path in locations.search_path(name) if path.is_file()]
            is_same = bool(paths) and paths[0].read_bytes() == content
        else:
            paths = [path for key, path in target_files().items() if key == stored.target]
            is_same = bool(paths) and _is_same_target(paths[0], content)
        if not is_same:
            differing.append(name)
            missing += [] if paths else [name]
    if missing or stored.target not in target_files():
        raise InputError(
            f"the archive needs {list_some(missing or [stored.target])}, which this Athena lacks. "
            "Scripts run as commands: read them, then pass --trust-scripts."
        )
    return [
        f"script {name} differs, and this Athena's was used (see --trust-scripts)"
        for name in differing
    ]


def _is_same_target(path: Path, stored: bytes) -> bool:
    own = read_target(path).model_dump(mode="json", exclude=PROSE)
    try:
        return bool({k: v for k, v in json.loads(stored).items() if k not in PROSE} == own)
    except (ValueError, AttributeError):
        return False


def _other_causes(stored: Result, again: Result) -> Iterator[str]:
    for name, version in stored.tools.items():
        if (now := again.tools.get(name, version)) != version:
            yield f"tool {name} was {version}, and is {now}"
    if (version := stored.details.get("athena_version", __version__)) != __version__:
        yield f"Athena was {version}, and is {__version__}"
    if stored.core_id != again.core_id:
        yield "the sources or the descriptor are not those that the result names"


@contextmanager
def _first_on_the_path(folder: Path | None) -> Iterator[None]:
    before = os.environ.get("ATHENA_PATH", "")
    os.environ["ATHENA_PATH"] = os.pathsep.join(filter(None, [str(folder or ""), before]))
    try:
        yield
    finally:
        os.environ["ATHENA_PATH"] = before
