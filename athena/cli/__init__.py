"""The command line: parse, call, print. Commands import what they need only when they run."""

import gc
import os
import signal
import sys

import click

from athena import __version__
from athena.cli import browse, importing, init, machine, measure, optimize, sharing
from athena.cli.flags import database_flag
from athena.model.errors import AthenaError

_INTERRUPTED = 128 + signal.SIGINT


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="athena")
@database_flag
def athena(db: str | None) -> None:
    """Benchmark hardware designs with open tools.

    Start with 'athena run sha256'. Exit status: 0 done, 1 a run or check failed, 2 bad input.
    """
    if db:
        os.environ["ATHENA_DB"] = db


for command in (
    init.init,
    measure.run,
    measure.verify,
    optimize.optimize,
    browse.results,
    browse.show,
    browse.rank,
    importing.import_,
    sharing.export,
    sharing.reproduce,
    machine.targets,
    machine.doctor,
    machine.setup,
):
    athena.add_command(command)


def main() -> None:
    # Imports and netlists make millions of objects that live on, and each collection walks them.
    gc.set_threshold(1_000_000)
    # A search's matrices are small, and spinning threads would take the cores from the tools.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = athena.main(prog_name="athena", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except (click.Abort, KeyboardInterrupt):
        click.echo(
            "Interrupted. Finished stages are cached, and finished results stored.", err=True
        )
        status = _INTERRUPTED
    except AthenaError as error:
        click.echo(str(error), err=True)
        status = error.exit_status
    except OSError as error:
        click.echo(f"{error.filename or 'athena'}: {error.strerror or error}.", err=True)
        status = 1
    gc.freeze()  # nor need they be walked on the way out
    sys.exit(status)
