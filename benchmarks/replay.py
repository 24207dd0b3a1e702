"""A lab that runs each trial once on the real tools, and from then on replays it at that cost."""

import json
import re
import time
from dataclasses import asdict, replace
from pathlib import Path

from athena.campaign.lab import ToolLab
from athena.search.conductor import Supervision
from athena.search.trial import Trial

TICK_SECONDS = 0.25  # how often Athena looks at a running tool


class ReplayLab:
    """As with an empty cache, a search pays for a stage the first time that it needs it."""

    def __init__(self, plan, store, workshop, file):
        self.tools = ToolLab(plan.search, plan.jobs, store, workshop)
        self._store, self._file, self._paid = store, file, set()
        lines = file.read_text().splitlines() if file.exists() else []
        self._records = dict(map(json.loads, lines))

    def stop(self):
        self.tools.stop()

    def run(self, candidate, supervision):
        record = self._record(candidate.synthesis, candidate, is_whole=False)
        trial = replace(Trial.from_record(record["trial"]), candidate=candidate)
        seconds = self._pay(record["stages"])
        if trial.status != "pruned" or (reason := supervision.review(trial.progress)):
            message = reason if trial.status == "pruned" else trial.message
            return replace(trial, message=message, cpu_seconds=seconds + record["own_seconds"])

        record = self._record(candidate, candidate, is_whole=True)
        whole = Trial.from_record(record["trial"])
        seconds += record["own_seconds"]
        is_cached = all(key in self._paid for key, _ in record["stages"])
        now, stage = record["placed_seconds"], "place"
        while not is_cached and whole.progress.placed_mhz and now < whole.progress.layout_seconds:
            progress = replace(whole.progress, stage=stage, layout_seconds=now)
            if reason := supervision.review(progress):
                return replace(trial, message=reason, progress=progress, cpu_seconds=seconds + now)
            now, stage = now + TICK_SECONDS, "route"
        return replace(whole, cpu_seconds=seconds + self._pay(record["stages"]))

    def _pay(self, stages):
        seconds = sum(cost for key, cost in stages if key not in self._paid)
        self._paid.update(key for key, _ in stages)
        return seconds

    def _record(self, subject, candidate, is_whole):
        key = json.dumps(asdict(subject), sort_keys=True)
        if key not in self._records:
            self._records[key] = self._run_for_real(candidate, is_whole)
            with self._file.open("a") as file:
                print(json.dumps([key, self._records[key]]), file=file)
        return self._records[key]

    def _run_for_real(self, candidate, is_whole):
        review = (lambda progress: None) if is_whole else (lambda progress: "synthesis only")
        started = time.thread_time()
        trial = self.tools.run(candidate, Supervision(review, lambda seconds: False))
        own_seconds = time.thread_time() - started
        result = self._store.result(trial.result_id)
        stages = [s for s in result.details["stages"] if is_whole or s["name"] != "pnr"]
        placed_seconds = stages[-1]["cpu_seconds"]
        if is_whole and trial.status == "ok":
            # The router says how long it took. It starts when placement ends.
            log = max(Path(result.run_dir).glob("*-pnr/log")).read_text()
            routing = sum(map(float, re.findall(r"Router\d time ([\d.]+)s", log)))
            share = min(1, routing / stages[-1]["wall_seconds"])
            placed_seconds = placed_seconds * (1 - share) + TICK_SECONDS / 2
        return {
            "trial": trial.as_record(),
            "stages": [(stage["key"], stage["cpu_seconds"]) for stage in stages],
            "own_seconds": own_seconds,
            "placed_seconds": placed_seconds,
        }
