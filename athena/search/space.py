"""A family's option space, as its file in configs/spaces/ describes it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PositiveFloat, PositiveInt, ValidationError

from athena import locations
from athena.design.validation import validate
from athena.design.yaml_file import read_mapping
from athena.model.core import Places
from athena.model.errors import InputError, suggest
from athena.model.options import Options, PnrOptions, SynthOptions, merge
from athena.model.schema import Schema
from athena.search.trial import Value

COMMON_SPACE = "fpga"
OPTION_KEYS = (
    *(f"synth.{name}" for name in SynthOptions.model_fields),
    *(f"pnr.{name}" for name in PnrOptions.model_fields),
)
Values = Annotated[list[Any], Field(min_length=1)]
Percent = Annotated[float, Field(gt=-100, le=1000)]


class Effect(Schema):
    """What to expect before any trial, where each key of `when` has one of its values."""

    when: Annotated[dict[str, Values], Field(min_length=1)]
    area: Percent = 0
    mhz: Percent = 0
    area_spread: Annotated[float, Field(ge=0)] = 0  # how far one core may be from that, in percent
    mhz_spread: Annotated[float, Field(ge=0)] = 0
    time: PositiveFloat = 1  # a factor on the time of its stage


class Gmu1(Schema):
    goals: Annotated[dict[str, dict[str, Any]], Field(min_length=1)]
    high_effort: dict[str, Any]
    steps_percent: Annotated[list[PositiveFloat], Field(min_length=1)]
    seeds: PositiveInt


class Space(Schema):
    extends: str | None = None
    options: dict[str, Values | None]
    needs_vectors: list[str] = Field(default_factory=list)
    seeds: Annotated[int, Field(ge=1, le=100_000)] = 1000
    effects: dict[str, Effect | None] = Field(default_factory=dict)
    pin_delays: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    gmu1: Gmu1


def space_files() -> dict[str, Path]:
    folders = reversed(locations.search_path("configs", "spaces"))
    return {file.stem: file for folder in folders for file in sorted(folder.glob("*.yaml"))}


def load_space(target: str, path: Path | None = None) -> tuple[Space, Places]:
    """The file at `path`, or else the target's own, or else the one for every FPGA."""
    files = space_files()
    data, places = _read(path or files.get(target) or files[COMMON_SPACE], ())
    space = validate(Space, data, places)
    typed = {
        key: values and [_check_option(key, v, places.of("options", key)) for v in values]
        for key, values in space.options.items()
    }
    for name, effect in space.effects.items():
        for key, values in effect.when.items() if effect else ():
            for value in values:
                _check_option(key, value, places.of("effects", name, "when", key))
    for name, options in space.gmu1.goals.items():
        for key, value in options.items():
            _check_option(key, value, places.of("gmu1", "goals", name, key))
    for key, value in space.gmu1.high_effort.items():
        _check_option(key, value, places.of("gmu1", "high_effort", key))
    return space.model_copy(update={"options": typed}), places


def _read(path: Path, visited: tuple[Path, ...]) -> tuple[dict[str, Any], Places]:
    data, places = read_mapping(path, Space)
    if isinstance(options := data.get("options"), dict):
        data["options"], by_key = {}, dict(places.by_key)
        for written, values in _leaves(options, ()):
            key = ".".join(written).lower().replace("-", "_").removeprefix("options.")
            # One value needs no brackets.
            data["options"][key] = values if isinstance(values, list | None) else [values]
            by_key["options", key] = places.of("options", *written)
        places = Places(by_key)
    if (name := data.get("extends")) is None:
        return data, places
    # A user's ice40.yaml may extend the bundled one that it hides.
    visited += (path.resolve(),)
    folders = locations.search_path("configs", "spaces")
    parents = [f / f"{name}.yaml" for f in folders if name in [p.stem for p in f.glob("*.yaml")]]
    parent = next((file for file in parents if file.resolve() not in visited), None)
    if parent is None:
        mend = "They extend each other." if parents else suggest(str(name), space_files(), "spaces")
        raise InputError(f"{places.of('extends')}: cannot extend the space '{name}'. {mend}")
    inherited, inherited_places = _read(parent, visited)
    return merge(inherited, data), Places({**inherited_places.by_key, **places.by_key})


def _leaves(
    mapping: dict[str, Any], path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Options may be nested, as in a descriptor, in place of dotted."""
    for key, value in mapping.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*path, key))
        else:
            yield (*path, key), value


def _check_option(key: str, value: Value, place: str) -> Value:
    """Gives the value in the option's own type."""
    if key not in OPTION_KEYS:
        raise InputError(f"{place}: unknown option '{key}'. {suggest(key, OPTION_KEYS, 'options')}")
    group, name = key.split(".")
    try:
        typed: Value = Options.model_validate({group: {name: value}}).model_dump()[group][name]
        return typed
    except ValidationError as error:
        rule = error.errors()[0]["msg"].removeprefix("Input ").replace("should", "must")
        raise InputError(f"{place}: '{key}' {rule}. Found {value!r:.80}.") from None
