"""The commands that run tools on designs."""

from dataclasses import asdict
from pathlib import Path

import click

from athena.cli.flags import common_flags, job_flags, stage_flag


@click.command()
@job_flags
@stage_flag
@click.option("--seed", type=int, default=1, show_default=True, help="Placement seed.")
@common_flags
def run(
    designs: tuple[str, ...],
    target: tuple[str, ...],
    variant: tuple[str, ...],
    settings: tuple[str, ...],
    netlist: bool,
    jobs: int,
    timeout: float,
    memory: float,
    stage: str,
    seed: int,
    form: str,
    db: str | None,
) -> None:
    """Verify, implement, store and print designs.

    DESIGN is a descriptor, or the name of a bundled design: keccak or sha256.
    """
    from athena.campaign.benchmark import benchmark
    from athena.campaign.jobs import Request, plan_jobs
    from athena.cli import output, tables
    from athena.cli.progress import watched_workshop
    from athena.design.loader import parse_settings
    from athena.model.result import FLAT_FIELDS
    from athena.store.database import Store

    request = Request(
        designs=designs,
        targets=target,
        variants=variant,
        settings=parse_settings(settings),
        stage=stage,
        seed=seed,
        netlist=netlist,
    )
    planned, store = plan_jobs(request), Store(db)
    with watched_workshop(timeout, memory) as workshop:
        outcomes = benchmark(planned, store, workshop, jobs)
    rows = [outcome.result.flat() for outcome in outcomes]
    output.emit(form, rows, FLAT_FIELDS, tables.print_run)
    pairs = list(zip(planned, outcomes, strict=True))
    output.warn((job.label, text) for job, outcome in pairs for text in outcome.result.warnings)
    output.exit_after([(job.label, outcome.error) for job, outcome in pairs if outcome.error])


@click.command()
@job_flags
@click.option(
    "--vectors",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A NIST .rsp file, in place of the descriptor's. Repeatable.",
)
@common_flags
def verify(
    designs: tuple[str, ...],
    target: tuple[str, ...],
    variant: tuple[str, ...],
    settings: tuple[str, ...],
    netlist: bool,
    jobs: int,
    timeout: float,
    memory: float,
    vectors: tuple[Path, ...],
    form: str,
    db: str | None,
) -> None:
    """Check known answers and measure cycles."""
    from athena.campaign import benchmark
    from athena.campaign.jobs import Request, plan_jobs
    from athena.cli import output, tables
    from athena.cli.progress import watched_workshop
    from athena.design.loader import parse_settings
    from athena.store.database import Store

    request = Request(
        designs=designs,
        targets=target,
        variants=variant,
        settings=parse_settings(settings),
        vector_files=vectors,
        stage="verify",
        netlist=netlist,
    )
    planned, store = plan_jobs(request), Store(db)
    with watched_workshop(timeout, memory) as workshop:
        checks, errors = benchmark.verify(planned, store, workshop, jobs)
    rows = [
        asdict(check)
        | {
            "verified": check.verified,
            "cycles_source": "measured" if check.cycles_per_block else None,
        }
        for check in checks
    ]
    output.emit(form, rows, (), tables.print_verifications)
    output.warn((check.design, text) for check in checks for text in check.warnings)
    output.exit_after([(job.label, error) for job, error in errors])
