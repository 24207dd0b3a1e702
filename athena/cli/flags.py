"""Flags that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
POSITIVE = click.FloatRange(min=0, min_open=True)

database_flag = click.option(
    "--db", metavar="URL", help="Database file or URL.  [default: $ATHENA_DB or results/athena.db]"
)


def combined(*flags: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return apply


def repeatable(name: str, metavar: str, help_text: str) -> Callable[[Command], Command]:
    return click.option(name, metavar=metavar, multiple=True, help=f"{help_text} Repeatable.")


common_flags = combined(
    click.option(
        "--format",
        "form",
        type=click.Choice(["table", "json", "csv"], case_sensitive=False),
        default="table",
        show_default=True,
        help="What to print on stdout.",
    ),
    database_flag,
)

settings_flag = click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    help="Override a descriptor key, such as parameters.WIDTH=8. Repeatable.",
)

limit_flags = combined(
    click.option(
        "--timeout",
        metavar="SECONDS",
        type=POSITIVE,
        default=3600,
        show_default=True,
        help="Time limit for each tool.",
    ),
    click.option(
        "--memory",
        metavar="GB",
        type=POSITIVE,
        default=8,
        show_default=True,
        help="Memory limit for each tool.",
    ),
)

stage_flag = click.option(
    "--stage",
    type=click.Choice(["verify", "synth", "place", "route"]),
    default="route",
    show_default=True,
    help="The last stage to run. Only 'route' gives a frequency.",
)

job_flags = combined(
    click.argument("designs", metavar="DESIGN...", nargs=-1, required=True),
    repeatable("--target", "FAMILY[:DEVICE]", "In place of the descriptor's targets."),
    repeatable("--variant", "NAME", "A variant, or 'all'."),
    settings_flag,
    click.option("--netlist", is_flag=True, help="Check the synthesized netlist as well."),
    click.option(
        "--jobs",
        "-j",
        type=click.IntRange(min=1),
        default=1,
        show_default=True,
        help="Runs at once.",
    ),
    limit_flags,
)
