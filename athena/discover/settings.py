"""Holds stated parameters and macros against what a descriptor and the top can take."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

from athena.discover.notes import Entry, Note, todo
from athena.discover.units import Unit
from athena.model.values import HDL_NAME


def settable(
    given: Mapping[str, object], unit: Unit | None
) -> tuple[dict[str, object], list[Note]]:
    """The values that can be carried over. Without a unit they are macros, of any name."""
    spelling = {name.lower(): name for name in unit.parameters} if unit else {}
    values, notes = {}, []
    for name, value in given.items():
        if unit and name.lower() not in spelling:
            notes.append(todo(f"Not carried over: {name}, which is no parameter of {unit.name}."))
        elif not re.fullmatch(HDL_NAME, name) or not (
            _is_plain(value) or (value is None and not unit)
        ):
            notes.append(todo(f"Not carried over: {name} = {value!r:.60}. Give it as one value."))
        else:
            is_exact = unit is None or name in unit.parameters
            values[name if is_exact else spelling[name.lower()]] = "" if value is None else value
    return values, notes


def parameters_entry(given: Mapping[str, object], top: Unit) -> Entry:
    values, notes = settable(given, top)
    unset = [name for name, has in top.parameters.items() if not has and name not in values]
    if unset:
        text = f"{top.name} has no default for {', '.join(unset)}, so it cannot run yet."
        notes.append(todo(f"{text} Give each a value under 'parameters'."))
        if not values:
            return Entry("parameters", dict.fromkeys(unset, "VALUE"), notes, is_on=False)
    elif defaults := [name for name in top.parameters if name not in values]:
        notes.append(Note(f"These parameters keep their defaults: {', '.join(defaults)}."))
    return Entry("parameters", values or None, notes)


def _is_plain(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return value.isprintable() if isinstance(value, str) else isinstance(value, int | Path)
