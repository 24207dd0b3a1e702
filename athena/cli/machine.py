"""The commands about targets and tools."""

import sys

import click

from athena.cli.flags import common_flags, repeatable

_target_flag = repeatable("--target", "FAMILY", "Only the tools for this target.")


@click.command()
@common_flags
def targets(form: str, db: str | None) -> None:
    """List targets, their devices, and what their figures mean."""
    from athena.cli import output, page
    from athena.design.targets import describe_targets

    output.emit(form, describe_targets(), (), page.print_targets)


@click.command()
@_target_flag
@common_flags
def doctor(target: tuple[str, ...], form: str, db: str | None) -> None:
    """Show which tools are here, and how to get the rest.

    Exits 1 if something is wrong that a first run would not mend by itself.
    """
    from athena.store.database import Store

    _report_tools(target, form, db)
    Store(db).check_readable()


@click.command()
@_target_flag
@common_flags
def setup(target: tuple[str, ...], form: str, db: str | None) -> None:
    """Install the pinned tools now, and not on first use."""
    from athena.campaign.health import install_tools
    from athena.cli.progress import watched_workshop

    with watched_workshop() as workshop:
        install_tools(target, workshop)
    _report_tools(target, form, db)


def _report_tools(target: tuple[str, ...], form: str, db: str | None) -> None:
    from athena.campaign.health import examine_tools
    from athena.cli import output, page

    rows = examine_tools(target)
    output.emit(form, rows, (), lambda rows: page.print_tools(rows, db))
    if any(row["status"] == "broken" for row in rows):
        sys.exit(1)
