"""Runs jobs side by side, and stores each outcome as it arrives."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass

from athena.campaign.assemble import assemble_result
from athena.campaign.evidence import Evidence
from athena.campaign.jobs import Job
from athena.campaign.pipeline import gather_evidence
from athena.campaign.provenance import input_files, result_id
from athena.flow.runner import StageRunner, Workshop
from athena.model.errors import AthenaError
from athena.model.result import Result, Verification
from athena.store.database import Store


@dataclass(frozen=True)
class Outcome:
    result: Result
    error: AthenaError | None


def benchmark(jobs: Sequence[Job], store: Store, workshop: Workshop, workers: int) -> list[Outcome]:
    for job in jobs:
        result_id(job, None)  # a missing template or tool shows now, and not after an hour
    store.prepare()
    outcomes = {}
    with closing(_gather_all(jobs, workshop, workers)) as arrivals:
        for index, evidence in arrivals:
            result = assemble_result(evidence, workshop.work)
            outcomes[index] = Outcome(store.save(result, input_files(evidence.job)), evidence.error)
    return [outcomes[index] for index in sorted(outcomes)]


def verify(
    jobs: Sequence[Job], store: Store, workshop: Workshop, workers: int
) -> tuple[list[Verification], list[tuple[Job, AthenaError]]]:
    """The checks that were made, and every error, whether or not a check came of it."""
    # The RTL is the same on every target.
    jobs = list({(id(job.core), job.choice.label * job.netlist): job for job in jobs}.values())
    store.prepare()
    found = {}
    with closing(_gather_all(jobs, workshop, workers)) as arrivals:
        for index, evidence in arrivals:
            store.save_verifications(evidence.verifications)
            found[index] = evidence
    ordered = [found[index] for index in sorted(found)]
    checks = {check.id: check for evidence in ordered for check in evidence.verifications}
    return list(checks.values()), [(e.job, e.error) for e in ordered if e.error]


def _gather_all(
    jobs: Sequence[Job], workshop: Workshop, workers: int
) -> Generator[tuple[int, Evidence], None, None]:
    # Threads suffice: the work is done by the tools' own processes.
    with ThreadPoolExecutor(workers) as pool:
        try:
            futures = {
                pool.submit(gather_evidence, job, StageRunner(workshop, job.label)): i
                for i, job in enumerate(jobs)
            }
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BaseException:
            workshop.cancel.set()
            pool.shutdown(cancel_futures=True)
            raise
