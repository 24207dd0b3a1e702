"""Finds a testbench for the top, and what it takes to run it from here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from athena.design.files import is_file
from athena.discover.closure import Resolver, SourceSet
from athena.discover.data_files import likeliest, lost_paths, strings_of
from athena.discover.notes import Entry, Note, todo
from athena.discover.render import SourceFile
from athena.discover.settings import settable
from athena.discover.stated import Stated, StatedBench
from athena.discover.tree import Tree, closeness
from athena.discover.units import HdlFile, Unit
from athena.model.errors import list_some

_MAX_TRIED = 40


@dataclass(frozen=True)
class _Bench:
    file: HdlFile
    unit: Unit
    stated: StatedBench | None
    whole: SourceSet  # with the core's files


def bench_entry(
    resolver: Resolver, core: SourceSet, top: str, stated: Stated, folder: Path
) -> Entry:
    """A bench is switched on only if a design file states it and nothing is amiss with it."""
    tree = resolver.reader.tree
    benches = _benches(resolver, core, top, stated.benches)
    if not benches:
        text = f"No testbench for {top} was found, so results will be marked unverified."
        lost = [problem for bench in stated.benches for problem in bench.problems]
        text += f" Of the design file's bench: {'; '.join(lost)}." * bool(lost)
        return Entry("testbench", None, [Note(text)])
    best, *others = benches
    members = [member for member in best.whole.sources() if member not in core.members]
    members.sort(key=lambda member: member[0] is best.file and bool(member[0].units))
    files = [file for file in best.whole.files if file not in core.files]
    value: dict[str, object] = {
        "top": best.unit.name,
        "sources": [SourceFile(file.path, library) for file, library in members],
    }
    parameters, doubts = settable(best.stated.parameters if best.stated else {}, best.unit)
    doubts += _doubts(best, core, stated, tree)
    paths, notes = _paths(files, parameters, tree, folder, core.homes[::-1])
    value |= {key: v for key, v in (("parameters", parameters), ("paths", paths)) if v}
    is_on = bool(best.stated) and not doubts and not notes
    text = f"{best.unit.name}, in {tree.show(best.file.path)}, tests {top}."
    if not is_on:
        text += " To use it, remove the '# ' from the lines of 'testbench'."
    if rest := [f"{b.unit.name} ({tree.show(b.file.path)})" for b in others]:
        text += f" Other benches: {list_some(rest)}."
    return Entry("testbench", value, [Note(text), *doubts, *notes, _verdicts(files)], is_on)


def _benches(
    resolver: Resolver, core: SourceSet, top: str, stated: Sequence[StatedBench]
) -> list[_Bench]:
    """The benches that reach the top: those stated, then those with the least in between."""
    index, found = resolver.index, []
    candidates = [
        (file, unit, next((b for b in stated if _states(b, file, unit)), None))
        for file, unit in index.modules()
        if (unit.is_bench or file.is_for_simulation) and top.lower() in index.below(unit.name)
    ]
    candidates = [c for c in candidates if c[1].is_bench] or candidates
    candidates.sort(
        key=lambda c: (bool(c[2]), closeness(c[0].folder, core.homes[::-1])), reverse=True
    )
    for file, unit, given in candidates[:_MAX_TRIED]:
        start = replace(core.copy(), missing=[], homes=[file.folder, *core.homes[::-1]])
        # In simulation, the core may need files that synthesis does not see.
        for member in core.members:
            resolver.ask(start, member)
        resolver.add(start, file, "work")
        listed = given.files if given else []
        resolver.sieve = lambda _, files, listed=listed: (  # type: ignore[misc]
            [f for f in files if f.path in listed] or files
        )
        whole = next(resolver.complete(start))
        if not whole.clashes and file not in core.files:
            found.append(_Bench(file, unit, given, whole))

    def distance(bench: _Bench) -> tuple[bool, int]:
        wrappers = [f for f in bench.whole.files if f not in core.files and not f.is_for_simulation]
        return not bench.stated, sum(unit.can_be_top for file in wrappers for unit in file.units)

    distinct: dict[tuple[str, str], _Bench] = {}
    for bench in sorted(found, key=distance):
        distinct.setdefault((bench.unit.name, bench.file.digest), bench)
    return list(distinct.values())


def _states(bench: StatedBench, file: HdlFile, unit: Unit) -> bool:
    return file.path in bench.files and (bench.top or unit.name).lower() == unit.name.lower()


def _doubts(bench: _Bench, core: SourceSet, stated: Stated, tree: Tree) -> list[Note]:
    doubts = list(bench.stated.problems) if bench.stated else []
    defines = bench.stated.defines if bench.stated else {}
    if extra := [name for name, body in defines.items() if stated.defines.get(name) != body]:
        doubts.append(f"it defines {list_some(extra)}")
    own = [(need, file) for need, file in bench.whole.missing if (need, file) not in core.missing]
    if missing := [need.name for need, _ in own if not need.is_optional]:
        doubts.append(f"no file declares {list_some(dict.fromkeys(missing))}")
    if folders := [f for f in bench.whole.include_dirs if f not in core.include_dirs]:
        doubts.append(f"it needs {list_some(map(tree.show, folders))} in 'include_dirs'")
    given = {name.lower() for name in bench.stated.parameters} if bench.stated else set()
    unset = [n for n, has in bench.unit.parameters.items() if not has and n.lower() not in given]
    doubts += [f"it needs values for {list_some(unset)} in its 'parameters'"] * bool(unset)
    return [todo(f"Before the bench can run: {doubt.rstrip('.')}.") for doubt in doubts]


def _paths(
    files: list[HdlFile], parameters: dict[str, object], tree: Tree, folder: Path, homes: list[Path]
) -> tuple[dict[str, Path], list[Note]]:
    paths = {}
    notes = [
        todo(f"The bench's {name} names {tree.show(value)}, which does not exist.")
        for name, value in parameters.items()
        if isinstance(value, Path) and not is_file(value)
    ]
    for literal, file in lost_paths(files, [folder], simulating=True):
        default_of = rf'\b(?:{"|".join(map(re.escape, parameters))})\b[^;\n]*"{re.escape(literal)}"'
        if parameters and re.search(default_of, file.text, re.IGNORECASE):
            continue
        found = likeliest(literal, tree, homes)
        if len(found) == 1:
            paths[literal] = found[0]
        elif found:
            options = list_some(map(tree.show, found))
            notes.append(todo(f"The bench's \"{literal}\" may be {options}. Map it in 'paths'."))
        elif re.search(r"[/\\]", literal):  # a bare name is most often a log that it writes
            notes.append(todo(f"The bench's \"{literal}\" does not exist. Map it in 'paths'."))
    if paths:
        notes.append(
            Note("'paths' matches files by their names. Check that they are the right ones.")
        )
    return paths, notes


def _verdicts(files: list[HdlFile]) -> Note:
    text = "Give 'pass' and 'fail' patterns for the lines in which the bench states its verdict."
    strings = [literal.strip()[:60] for file in files for literal in strings_of(file)]
    for label, words in (("success", r"\bpass|success"), ("failure", r"fail|error|mismatch")):
        matches = [f'"{s}"' for s in strings if " " in s and re.search(words, s, re.IGNORECASE)]
        text += f" For {label} it may print {matches[0]}." if matches else ""
    return Note(text)
