"""Keeps finished stages as folders, each published whole by one rename."""

import hashlib
import json
import os
import shutil
from dataclasses import asdict, replace
from pathlib import Path

from athena.flow.stage import Artifact, Stage, StageRun

_RECORD = "stage.json"


class StageCache:
    def __init__(self, work: Path) -> None:
        self._root = work / "cache"

    def lock_file(self, stage: Stage) -> Path:
        return self._root / "locks" / stage.key

    def lookup(self, stage: Stage, tag: str = "") -> StageRun | None:
        """The earlier run of a stage, unless its folder has since been changed or damaged."""
        folder = self._folder(stage, tag)
        try:
            run = StageRun(folder=folder, **json.loads((folder / _RECORD).read_text()))
            return run if digest_files(folder, list(run.outputs)) == run.outputs else None
        except (OSError, ValueError, TypeError):
            return None

    def prepare(self, stage: Stage) -> Path:
        """A fresh folder with the stage's inputs. The caller holds the stage's lock."""
        scratch = self._root / "unfinished" / self._folder(stage).name
        shutil.rmtree(scratch, ignore_errors=True)
        script = {"run.sh": stage.runnable_script().encode(errors="surrogateescape")}
        for name, content in {**stage.files, **script}.items():
            path = scratch / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Artifact):
                link_or_copy(content.path, path)
            else:
                path.write_bytes(content)
        (scratch / "run.sh").chmod(0o755)
        return scratch

    def publish(self, stage: Stage, run: StageRun, tag: str = "") -> StageRun:
        record = {key: value for key, value in asdict(run).items() if key != "folder"}
        (run.folder / _RECORD).write_text(json.dumps(record, indent=1))
        folder = self._folder(stage, tag)
        shutil.rmtree(folder, ignore_errors=True)
        return replace(run, folder=run.folder.rename(folder))

    def _folder(self, stage: Stage, tag: str = "") -> Path:
        return self._root / f"{stage.name}-{stage.key}{tag}"


def digest_files(folder: Path, names: list[str]) -> dict[str, str]:
    digests = {}
    for name in names:
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests


def link_or_copy(source: str | Path, destination: str | Path) -> None:
    try:
        os.link(source, destination)
    except OSError:
        shutil.copy2(source, destination)
