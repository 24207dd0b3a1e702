"""The commands with which a result is passed on and checked."""

import re
from pathlib import Path
from typing import Any

import click

from athena.cli.flags import common_flags, limit_flags

# In the table even if they are the same.
_SHOWN = (
    *("design", "device", "status", "verified", "fmax_mhz", "area", "ffs", "cycles_per_block"),
    *("throughput_mbps", "throughput_per_area", "latency_ns", "netlist"),
)


@click.command()
@click.argument("result_id", metavar="ID")
@click.option(
    "--output",
    "-o",
    "path",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="The new zip file.  [default: DESIGN-ID.zip]",
)
@common_flags
def export(result_id: str, path: Path | None, form: str, db: str | None) -> None:
    """Write a result, with all that reproduces it, as one archive."""
    from athena.campaign.archive import write_archive
    from athena.cli import output
    from athena.store.database import Store

    store = Store(db)
    result = store.result(result_id)
    path = path or Path(f"{re.sub(r'[^A-Za-z0-9_]+', '_', result.design)[:80]}-{result.id}.zip")
    write_archive(result, store.inputs(result.id), path)
    output.emit(form, [{"id": result.id, "archive": str(path)}], (), lambda _: click.echo(path))


@click.command()
@click.argument("source", metavar="ID|ARCHIVE")
@click.option(
    "--trust-scripts",
    is_flag=True,
    help="Run an archive's own tool scripts in place of this Athena's. They can do anything.",
)
@limit_flags
@common_flags
def reproduce(
    source: str, trust_scripts: bool, timeout: float, memory: float, form: str, db: str | None
) -> None:
    """Run a result again from its stored inputs and an empty cache, and compare.

    Exits with 1 if a figure differs, and says which tool or script does. Stores nothing.
    """
    from athena.campaign.archive import read_archive
    from athena.campaign.reproduce import reproduce as run_again
    from athena.cli import output, tables
    from athena.cli.progress import watched_workshop
    from athena.locations import shown
    from athena.model.errors import AthenaError, InputError
    from athena.store.database import Store

    path = Path(source)
    if re.fullmatch(r"\s*\w+\s*", source) and not (
        path.is_file() or (path / "result.json").exists()
    ):
        store = Store(db)
        stored = store.result(source)
        inputs, trust_scripts = store.inputs(stored.id), True
    elif path.exists():
        stored, inputs = read_archive(path)
    else:
        raise InputError(f"{source}: no such file. Name an archive, or the id of a stored result.")
    with watched_workshop(timeout, memory) as workshop:
        found = run_again(stored, inputs, trust_scripts, workshop)
    differences = {name: {"stored": a, "now": b} for name, (a, b) in found.differences.items()}
    verdict = {"reproduces": stored.id, "reproduced": not differences, "differences": differences}

    def cell(value: Any) -> str:
        return (
            tables.number(value)
            if type(value) in (int, float)
            else str(value if value is not None else tables.EMPTY)[:20]
        )

    def print_comparison(_: list[output.Row]) -> None:
        columns = [tables.text_column(name, name) for name in ("figure", "stored", "now")]
        columns.append(tables.Column("", lambda row: "DIFFERS" * (row["figure"] in differences)))
        pairs = found.figures.items()
        rows = [
            {"figure": n, "stored": cell(a), "now": cell(b)}
            for n, (a, b) in pairs
            if n in differences or (n in _SHOWN and a is not None)
        ]
        tables.print_table(columns, rows)
        if not differences:
            click.echo(f"\nResult {stored.id} is reproduced.")

    output.emit(
        form, [found.again.flat() | verdict | {"causes": found.causes}], (), print_comparison
    )
    if stored.unranked_reason:
        output.warn([(stored.id, f"it does not rank: {stored.unranked_reason}.")])
    if not differences:
        output.warn((stored.id, f"{cause}; the figures are the same.") for cause in found.causes)
        return
    causes = [*found.causes, *filter(None, [found.again.message])]
    causes = causes or [
        "no tool, script or source differs: the stored figures may have been altered"
    ]
    assert found.kept_folder
    raise AthenaError(
        f"result {stored.id} is not reproduced: {', '.join(differences)} came out differently.\n"
        + "".join(f"  {cause}\n" for cause in causes)
        + f"The run is kept in {shown(found.kept_folder)}"
    )
