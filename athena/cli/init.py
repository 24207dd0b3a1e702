"""The command that writes a descriptor."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from athena.cli.flags import POSITIVE, common_flags

if TYPE_CHECKING:
    from athena.discover.notes import Entry
    from athena.discover.proposal import Proposal


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="The descriptor to write.  [default: NAME.yaml]",
)
@click.option("--top", metavar="NAME", help="The core's top module or entity.")
@click.option(
    "--block-bits", metavar="N", type=click.IntRange(1, 2**31 - 1), help="Bits in one block."
)
@click.option(
    "--cycles-per-block", metavar="N", type=POSITIVE, help="Cycles for a block, I/O included."
)
@click.option("--force", is_flag=True, help="Replace the descriptor if it exists.")
@common_flags
def init(
    path: Path,
    output: Path | None,
    top: str | None,
    block_bits: int | None,
    cycles_per_block: float | None,
    force: bool,
    form: str,
    db: str | None,
) -> None:
    """Write a descriptor for an existing core.

    PATH is a folder, an HDL file, an ATHENa source list, a Xeda design file or a FuseSoC core.
    """
    from athena.cli.output import emit
    from athena.discover.proposal import propose
    from athena.discover.writing import check_output, save

    if cycles_per_block is not None and not cycles_per_block < 2**53:  # also refuses nan
        raise click.BadParameter("must be a finite number.", param_hint="--cycles-per-block")
    folder = Path(os.path.realpath(output.parent if output else "."))
    proposal = propose(path, folder, top, block_bits, cycles_per_block)
    output = output or Path(f"{proposal.name}.yaml")
    check_output(output, path, force)
    save(proposal, output, folder)
    rows = _rows(proposal, output, folder)
    emit(form, rows, (), lambda _: _print(proposal, rows))
    if form != "table":
        _print(proposal, rows, err=True)


def _rows(proposal: "Proposal", output: Path, folder: Path) -> list[dict[str, Any]]:
    from athena.discover.render import relative

    rows = []
    for variant, own in (proposal.variants or {"default": []}).items():
        entries = [*proposal.shared, *own]
        on: dict[str, Any] = {entry.key: entry.value for entry in entries if entry.is_on}
        reset = on.get("reset")
        reset = {"port": reset, "active": "high"} if isinstance(reset, str) else reset or {}
        notes = [note for entry in entries for note in entry.notes]
        rows.append(
            {
                "descriptor": str(output),
                "design": proposal.name,
                "variant": variant,
                "top": proposal.top,
                "clock": on.get("clock"),
                "reset": reset.get("port"),
                "reset_active": reset.get("active"),
                "sources": [relative(source.path, folder) for source in on["sources"]],
                "notes": [note.text for note in notes if not note.needs_action],
                "todo": [note.text for note in notes if note.needs_action],
            }
        )
    return rows


def _print(proposal: "Proposal", rows: list[dict[str, Any]], err: bool = False) -> None:
    from athena.discover.notes import printable

    def notes(entries: "list[Entry]", indent: str) -> list[str]:
        found = [note for entry in entries if entry.key != "name" for note in entry.notes]
        return [f"{indent}{note}" for note in sorted(found, key=lambda note: note.needs_action)]

    def files(row: dict[str, Any]) -> str:
        return f"{len(row['sources'])} source file{'s' * (len(row['sources']) > 1)}"

    descriptor = rows[0]["descriptor"]
    summary = f"{len(rows)} variants" if proposal.variants else files(rows[0])
    lines = [f"Wrote {descriptor}: top {proposal.top}, {summary}.", *notes(proposal.shared, "  ")]
    for row, own in zip(rows, proposal.variants.values(), strict=False):
        lines += [f"Variant {row['variant']}: {files(row)}.", *notes(own, "  ")]
    argument = f"./{descriptor}" if descriptor.startswith(("-", "~")) else descriptor
    has_todo = any(row["todo"] for row in rows)
    lines.append(
        f"Next{', after a look at each TODO' * has_todo}: athena run {shlex.quote(argument)}"
    )
    click.echo("\n".join(map(printable, lines)), err=err)
