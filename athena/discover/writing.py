"""Saves a proposal, once the loader has accepted it."""

import os
from pathlib import Path

from athena.design.loader import EVERY_VARIANT, load_design, select_cores
from athena.discover.proposal import Proposal
from athena.discover.render import render
from athena.locations import shown
from athena.model.errors import InputError


def check_output(output: Path, source: Path, force: bool) -> None:
    if output.is_dir() or output.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{output}: --output must name a file that ends in .yaml or .yml.")
    if output.exists() and source.exists() and output.samefile(source):
        raise InputError(f"{output}: this is the file to convert. Name another with --output.")
    if os.path.lexists(output) and not force:
        raise InputError(
            f"{output}: it exists already. Add --force, or name another with --output."
        )


def save(proposal: Proposal, output: Path, folder: Path) -> None:
    # A draft that is refused must not cost the user the descriptor that they had.
    draft = folder / f".athena-init-{os.getpid()}.yaml"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            text = render(proposal.shared, proposal.variants, folder)
            draft.write_text(text, encoding="utf-8", newline="\n")
            select_cores(load_design(draft), [EVERY_VARIANT])
            draft.replace(folder / output.name)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{output}: cannot be written: {error.strerror}. Name another place with --output."
        ) from None
    except InputError as error:
        cause = str(error).replace(shown(draft), str(output))
        raise InputError(f"{cause} No descriptor was written.") from None
