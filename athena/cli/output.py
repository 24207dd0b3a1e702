"""Prints rows as a table, JSON or CSV, and problems on stderr."""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from athena.model.errors import AthenaError

Row = dict[str, Any]


def emit(
    form: str, rows: list[Row], fields: Sequence[str], print_table: Callable[[list[Row]], None]
) -> None:
    """`fields` gives a CSV its heading even when there are no rows."""
    if form == "json":
        click.echo(json.dumps(rows, indent=2))
    elif form == "csv" and (heading := fields or list(rows[0] if rows else ())):
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(heading)
        writer.writerows([csv_cell(row[name]) for name in heading] for row in rows)
    elif rows:
        print_table(rows)
    sys.stdout.flush()


def csv_cell(value: object) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run such text as a formula.
    return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def warn(warnings: Iterable[tuple[str, str]]) -> None:
    for subject, text in dict.fromkeys(warnings):
        click.echo(f"warning: {subject}: {text}", err=True)


def exit_after(errors: list[tuple[str, AthenaError]]) -> None:
    """Prints each error once, under the jobs that it ended, and exits if there were any."""
    jobs_by_message: dict[str, list[str]] = {}
    for job, error in errors:
        jobs_by_message.setdefault(str(error), []).append(job)
    for message, jobs in jobs_by_message.items():
        click.echo(f"{', '.join(jobs)} failed:\n{message}", err=True)
    if errors:
        sys.exit(max(error.exit_status for _, error in errors))
