"""Renders the templates of flows/, with the filters that keep users' text as text."""

import re
import shlex
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError, TemplateNotFound
from jinja2.exceptions import TemplateSyntaxError

from athena import locations
from athena.model.errors import InputError

_REFERENCE = re.compile(r"""{%-?\s*(?:from|import|include|extends)\s+["']([^"']+)["'](?!\s*~)""")
_BASED_NUMBER = re.compile(r"-?\d*'[sS]?[bBoOdDhH][0-9a-fA-FxXzZ][0-9a-fA-FxXzZ_]*")


def render(template: str, **variables: object) -> str:
    try:
        return _environment().get_template(template).render(variables)
    except TemplateError as error:
        raise _as_input_error(template, error) from None


def render_bytes(template: str, **variables: object) -> bytes:
    return render(template, **variables).encode()


def template_sources(names: list[str]) -> dict[str, bytes]:
    """The text of these templates, and of all that they import or include by name."""
    environment = _environment()
    assert environment.loader is not None
    sources: dict[str, bytes] = {}
    pending = list(names)
    while pending:
        if (name := pending.pop()) not in sources:
            try:
                text = environment.loader.get_source(environment, name)[0]
            except TemplateNotFound as error:
                raise _as_input_error(name, error) from None
            sources[name] = text.encode()
            pending += _REFERENCE.findall(text)
    return sources


def verilog_value(value: bool | int | float | str) -> str:
    """A parameter's value as a Verilog expression."""
    if isinstance(value, bool):
        return "1" if value else "0"
    if isinstance(value, int):
        if abs(value) < 2**31:
            return str(value)
        # An unsized number may be cut to 32 bits.
        bits = value.bit_length()
        return f"{bits}'h{value:x}" if value > 0 else f"-{bits + 1}'sh{-value:x}"
    if isinstance(value, float):
        return repr(value)
    if _BASED_NUMBER.fullmatch(value) or re.fullmatch(r"0[0-9]{1,8}|-?[0-9]+\.[0-9]+", value):
        return value
    plain = re.compile(rb"[\w./-]")
    escaped = (chr(b) if plain.match(bytes([b])) else f"\\{b:03o}" for b in value.encode())
    return '"' + "".join(escaped) + '"'


def verilog_name(name: str) -> str:
    """An escaped identifier, so that a port may be called anything, even a keyword."""
    return f"\\{name} "


def slang_argument(text: str) -> str:
    """One argument in a slang command file, where quotes do not nest."""
    return f'"{text}"' if "'" in text else f"'{text}'"


def _environment() -> Environment:
    return _environment_for(tuple(locations.search_path("flows")))


@cache
def _environment_for(folders: tuple[Path, ...]) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(folders),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        shell=lambda value: shlex.quote(str(value)),
        slang_argument=slang_argument,
        verilog_name=verilog_name,
        verilog_value=verilog_value,
    )
    return environment


def _as_input_error(template: str, error: TemplateError) -> InputError:
    if isinstance(error, TemplateNotFound):
        return InputError(
            f"flows/{error.name}: no such template. Put it in a folder that ATHENA_PATH names."
        )
    if isinstance(error, TemplateSyntaxError):
        return InputError(f"{error.filename}:{error.lineno}: {error.message}")
    return InputError(f"flows/{template}, or a template that it imports: {error.message}")
