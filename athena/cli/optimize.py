"""The command that searches the tools' options."""

from pathlib import Path
from typing import Any

import click

from athena.cli.flags import POSITIVE, common_flags, job_flags, stage_flag


@click.command()
@job_flags
@click.option(
    "--goal",
    type=click.Choice(["tpa", "throughput", "area", "latency-area"], case_sensitive=False),
    default="tpa",
    show_default=True,
    help="tpa is throughput per area.",
)
@click.option("--max-area", type=POSITIVE, metavar="AREA", help="In the target's own unit.")
@click.option("--min-throughput", type=POSITIVE, metavar="MBPS", help="In Mbit/s.")
@click.option("--min-frequency", type=POSITIVE, metavar="MHZ", help="In MHz.")
@click.option(
    "--strategy",
    metavar="NAME",
    default="default",
    show_default=True,
    help="default, gmu1, gmu1-seeds, exhaustive, random, or your own FILE.py:CLASS.",
)
@click.option(
    "--budget",
    metavar="RUNS|TIME",
    default="40",
    show_default=True,
    help="For each design and target: runs, a time such as 2h, or a CPU time such as cpu:2h.",
)
@click.option(
    "--space",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="The options to search, in place of the family's own.",
)
@click.option(
    "--explain/--no-explain",
    default=True,
    show_default=True,
    help="Spend the end of the budget on the winner's seed spread and each option's share.",
)
@stage_flag
@click.option(
    "--seed", type=int, default=1, show_default=True, help="Of the search, and its first placement."
)
@common_flags
def optimize(form: str, db: str | None, **flags: Any) -> None:
    """Search the tools' options for the best result, and prove it.

    The same command again resumes the search, and a larger --budget extends it. Several
    --variant are searched together. An option given with --set stays fixed.
    """
    from athena.campaign.jobs import Request
    from athena.campaign.optimize import optimize as run_search
    from athena.campaign.search_plan import Aim, plan_searches
    from athena.campaign.search_report import TRIAL_FIELDS
    from athena.cli import output, search_page
    from athena.cli.progress import watched_workshop
    from athena.design.loader import parse_settings
    from athena.model.errors import AthenaError
    from athena.search.budget import Budget
    from athena.search.goal import Goal
    from athena.store.database import Store

    request = Request(
        designs=flags["designs"],
        targets=flags["target"],
        variants=flags["variant"],
        settings=parse_settings(flags["settings"]),
        stage=flags["stage"],
        seed=flags["seed"],
        netlist=flags["netlist"],
    )
    aim = Aim(
        goal=Goal(
            flags["goal"], flags["max_area"], flags["min_throughput"], flags["min_frequency"]
        ),
        strategy=flags["strategy"],
        budget=Budget.read(flags["budget"]),
        space=flags["space"],
        explains=flags["explain"],
    )
    plans, store = plan_searches(request, aim), Store(db)
    with watched_workshop(flags["timeout"], flags["memory"], lists_stages=False) as workshop:
        found = [run_search(plan, store, workshop, flags["jobs"]) for plan in plans]
    rows = [
        row | {"search": search.report() if row is search.trials[0] else None}
        for search in found
        for row in search.trials
    ]
    output.emit(form, rows, TRIAL_FIELDS, lambda _: search_page.print_searches(found))
    pairs = [(plan.label, search) for plan, search in zip(plans, found, strict=True)]
    output.warn((label, text) for label, search in pairs for text in search.warnings)
    output.exit_after([(label, AthenaError(s.message)) for label, s in pairs if s.message])
