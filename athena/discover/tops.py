"""Chooses the top."""

from collections.abc import Mapping

from athena.discover.index import Index
from athena.discover.notes import Note, todo
from athena.discover.units import Unit
from athena.model.errors import InputError, list_some, suggest


def roots(index: Index) -> list[str]:
    """The units with outputs that only benches instantiate, the largest hierarchy first."""
    cores = [(file, unit) for file, unit in index.modules() if not unit.is_bench]
    benches = {unit.name.lower() for _, unit in index.modules() if unit.is_bench}
    benches -= {unit.name.lower() for _, unit in cores}
    files = [file for file in index.files if not file.is_for_simulation]
    if not any(not file.is_for_simulation for file, _ in cores):
        files = index.files
    used = {
        instance.module.lower()
        for file in files
        for unit in file.synthesis.units
        if unit.name.lower() not in benches and _is_hardware(unit)
        for instance in unit.instances
        if instance.module.lower() != unit.name.lower()
    }
    eligible = set(files)
    names = {unit.name.lower(): unit.name for file, unit in reversed(cores) if file in eligible}
    return _largest_first(index, [name for key, name in names.items() if key not in used])


def choose_top(
    index: Index, wanted: str | None, evidence: Mapping[str, str], where: str
) -> tuple[str, list[Note]]:
    """`evidence` maps a name to the design file that gives it as the top."""
    cores = {unit.name.lower(): unit.name for _, unit in index.modules() if not unit.is_bench}
    candidates = roots(index)
    named = {cores[name.lower()]: file for name, file in evidence.items() if name.lower() in cores}
    is_a_guess = False
    if wanted is not None:
        top, reason = _checked(index, wanted, cores, where), "--top names it"
    elif named:
        top, *rest = _largest_first(index, list(named))
        reason, is_a_guess = f"{named[top]} names it", bool(rest)
        reason += ", and of those that design files name it has the most units" * is_a_guess
    elif len(candidates) == 1:
        top, reason = candidates[0], "no other unit of the design instantiates it"
    elif candidates:
        top, is_a_guess = candidates[0], True
        reason = "of the units that nothing instantiates, it has the most units under it"
        if len(index.below(top)) == len(index.below(candidates[1])):
            reason += f" (a tie with {candidates[1]}, broken by name)"
    else:
        raise InputError(f"{where}: no top. {_why_none(index, cores)}")
    text = f"The top is {top}: {reason}."
    if others := [name for name in dict.fromkeys([*named, *candidates]) if name != top]:
        text += f" Other possible tops: {list_some(others, limit=20)}. Choose with --top."
    return top, [todo(text) if is_a_guess else Note(text)]


def _is_hardware(unit: Unit) -> bool:
    # A VHDL configuration names its entity, and yet does not put it under anything.
    return unit.can_be_top or unit.kind == "architecture"


def _largest_first(index: Index, names: list[str]) -> list[str]:
    return sorted(names, key=lambda name: (-len(index.below(name)), name.lower()))


def _checked(index: Index, wanted: str, cores: dict[str, str], where: str) -> str:
    names = [unit.name for _, unit in index.modules()]
    if wanted.lower() in cores:
        return wanted if wanted in names else cores[wanted.lower()]
    if wanted.lower() in map(str.lower, names):
        raise InputError(
            f"{where}: '{wanted}' has no outputs, so it looks like a testbench. "
            "Give --top the core that it tests."
        )
    mend = suggest(wanted, cores.values(), "modules and entities")
    raise InputError(f"{where}: no module or entity '{wanted}'. {mend}")


def _why_none(index: Index, cores: dict[str, str]) -> str:
    if cores:
        return f"Its units instantiate each other: {list_some(cores.values())}. Choose with --top."
    if benches := [unit.name for _, unit in index.modules()]:
        return (
            f"It has only units without outputs, which look like testbenches: "
            f"{list_some(benches)}. Name a path that holds the core too."
        )
    return "Its files declare no module or entity. Name a path that holds the core."
