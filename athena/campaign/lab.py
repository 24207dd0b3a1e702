"""Runs one trial of a search on the real tools, and stores its result."""

import time
from collections.abc import Mapping
from dataclasses import replace

from athena.campaign.assemble import assemble_result
from athena.campaign.evidence import Evidence
from athena.campaign.figures import measurements
from athena.campaign.jobs import Job
from athena.campaign.pipeline import gather_evidence
from athena.campaign.provenance import input_files
from athena.flow.fpga.profile import profile
from athena.flow.fpga.watch import placed_mhz
from athena.flow.runner import Moment, StageRunner, Workshop
from athena.model.errors import InputError, Pruned, RunFailure, StageTimeout
from athena.search.conductor import Supervision
from athena.search.search import Search
from athena.search.trial import Candidate, Progress, Trial
from athena.store.database import Store

# A tool has hung once it is silent for this many times as long as it took in the first trial.
HUNG_FACTOR = 10
HUNG_SECONDS = 30  # at the least
_BUDGET_ENDED = "the budget ended"


class ToolLab:
    def __init__(
        self, search: Search, jobs: Mapping[str, Job], store: Store, workshop: Workshop
    ) -> None:
        self._search, self._jobs, self._store, self._workshop = search, jobs, store, workshop

    def job_for(self, candidate: Candidate) -> Job:
        assert candidate.variant is not None and candidate.seed is not None
        options = self._search.options_of(candidate)
        return replace(self._jobs[candidate.variant], options=options, seed=candidate.seed)

    def stop(self) -> None:
        self._workshop.cancel.set()

    def run(self, candidate: Candidate, supervision: Supervision) -> Trial:
        started, job = time.thread_time(), replace(self.job_for(candidate), modules=False)
        progress: Progress | None = None
        reviewing_seconds = 0.0  # the conductor charges these

        def review(now: Progress) -> Pruned | None:
            nonlocal progress, reviewing_seconds
            progress, before = now, time.thread_time()
            reason = supervision.review(now)
            reviewing_seconds += time.thread_time() - before
            return Pruned(reason) if reason else None

        def before_layout(evidence: Evidence) -> None:
            if pruned := review(self._synthesized(evidence)):
                raise pruned

        def oversee(moment: Moment) -> RunFailure | None:
            if supervision.is_over_budget(stages.spent_cpu_seconds + moment.cpu_seconds):
                return Pruned(_BUDGET_ENDED)
            if hung := self._hung(candidate, moment):
                return hung
            if not (progress and moment.estimate_mhz):
                return None
            is_first = progress.stage == "synth"
            placed = replace(
                progress, placed_mhz=moment.estimate_mhz, layout_seconds=moment.cpu_seconds
            )
            return review(replace(placed, stage="place" if is_first else "route"))

        stages = StageRunner(self._workshop, f"{job.label}, {candidate.describe()}", oversee)
        evidence = gather_evidence(job, stages, before_layout)
        result = self._store.save(assemble_result(evidence, self._workshop.work), input_files(job))
        if evidence.synthesis and not progress:
            progress = self._synthesized(evidence)
        if progress and (layouts := [run for run in evidence.runs if run.name == "pnr"]):
            progress = replace(
                progress,
                stage="route" if evidence.layout else progress.stage,
                placed_mhz=placed_mhz(layouts[-1].log),
                layout_seconds=layouts[-1].cpu_seconds,
            )
        lacks_frequency = self._search.is_routed and result.fmax_mhz is None
        own_seconds = time.thread_time() - started - reviewing_seconds
        if isinstance(evidence.error, InputError) and candidate == self._search.baseline:
            raise evidence.error
        return Trial(
            candidate=candidate,
            result_id=result.id,
            status=result.status,
            failed_stage=result.failed_stage,
            message=result.message
            or result.unranked_reason
            or (result.empty_reasons["fmax_mhz"] if lacks_frequency else None),
            can_rank=result.status == "ok" and not result.unranked_reason and not lacks_frequency,
            fmax_mhz=result.fmax_mhz,
            progress=progress,
            synthesis_seconds=sum(run.cpu_seconds for run in evidence.runs if run.name == "synth"),
            cpu_seconds=stages.spent_cpu_seconds + own_seconds,
            was_cut_short=result.message == _BUDGET_ENDED,
        )

    def _synthesized(self, evidence: Evidence) -> Progress:
        assert evidence.synthesis
        shape = profile(evidence.synthesis.netlist, self._search.space.pin_delays)
        at_1_mhz = measurements(evidence, 1, None)[0]
        latency_ns = at_1_mhz.latency_ns
        return Progress(
            stage="synth",
            area=evidence.synthesis.usage["luts"],
            depth=shape.depth,
            netlist=shape.fingerprint,
            bits_per_cycle=at_1_mhz.throughput_mbps,
            # Where latency cannot be measured, the time of a block stands in for it.
            latency_cycles=latency_ns / 1000 if latency_ns else at_1_mhz.cycles_per_block,
        )

    def _hung(self, candidate: Candidate, moment: Moment) -> StageTimeout | None:
        """One stuck tool must not use up a whole budget."""
        stage = moment.stage.name
        times = (
            trial.progress.layout_seconds if stage == "pnr" else trial.synthesis_seconds
            for trial in self._search.trials
            if trial.can_rank and trial.progress and trial.candidate.variant == candidate.variant
        )
        usual = next(filter(None, times), None)
        if not usual or candidate == self._search.baseline or stage not in ("synth", "pnr"):
            return None
        limit = max(HUNG_SECONDS, HUNG_FACTOR * usual)
        if moment.silent_seconds <= limit:
            return None
        return StageTimeout(f"{moment.stage.title} hung: it printed nothing for {limit:.0f} s.")
