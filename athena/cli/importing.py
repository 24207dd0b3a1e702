"""The command that stores results which Athena did not measure."""

from pathlib import Path

import click

from athena.cli.flags import common_flags, settings_flag


@click.command("import")
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option("--design", metavar="DESCRIPTOR", help="The design that the reports are of.")
@click.option("--variant", metavar="NAME", help="The variant that the reports are of.")
@settings_flag
@click.option("--clock", metavar="NAME", help="The core's clock, if the design has several.")
@common_flags
def import_(
    files: tuple[Path, ...],
    design: str | None,
    variant: str | None,
    settings: tuple[str, ...],
    clock: str | None,
    form: str,
    db: str | None,
) -> None:
    """Store a result from Vivado or Quartus reports.

    FILE is a utilization or timing report of one run, or a folder that holds them.
    """
    from athena.campaign.importing import import_reports
    from athena.cli import output, tables
    from athena.design.loader import parse_settings
    from athena.model.errors import InputError, RunFailure
    from athena.model.result import FLAT_FIELDS
    from athena.reports.run import read_run
    from athena.store.database import Store

    if design is None:
        run = read_run(files)  # a file that is no report at all gets its own error
        raise InputError(
            f"{run.reports[0].name}: a report does not say which algorithm it is of, nor how many "
            "cycles a block takes. Add --design DESCRIPTOR."
        )
    result = import_reports(Store(db), files, design, variant, parse_settings(settings), clock)
    output.emit(form, [result.flat()], FLAT_FIELDS, tables.print_run)
    output.warn((result.design, text) for text in result.warnings)
    if result.message:
        output.exit_after([(f"{result.design} on {result.target}", RunFailure(result.message))])
