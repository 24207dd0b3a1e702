"""Turns rival versions of units into consistent sets of files, and names each set."""

import re
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from athena.design.loader import DEFAULT_VARIANT, EVERY_VARIANT
from athena.discover.closure import Resolver, SourceSet
from athena.discover.notes import Note
from athena.discover.tops import roots
from athena.discover.tree import closeness
from athena.discover.units import HdlFile, Need
from athena.locations import shown
from athena.model.errors import InputError, list_some

MAX_VARIANTS = 32
_MAX_TRIALS = 2000


class Judge:
    """Rules out the rivals that something in the tree settles, and says so."""

    def __init__(
        self, resolver: Resolver, top: str, lists: Mapping[Path, set[str]], pinned: Path | None
    ) -> None:
        self.notes: list[Note] = []
        self.explained: set[HdlFile] = set()
        self._show, self._lists = resolver.reader.tree.show, lists
        index = resolver.index
        self._top = Need("module", top)
        self.tops = [file for file in index.declaring(self._top) if pinned in (None, file.path)]
        self.tops = [file for file in self.tops if not file.is_for_simulation] or self.tops
        homes = {file.folder for file in index.declaring(self._top)}
        parts = index.below(top)
        self._other_designs = {
            file.folder: name
            for name in roots(index)
            if top.lower() not in (below := index.below(name)) and parts & below
            for file in index.declaring(Need("module", name))
            if file.folder not in homes
        }
        if pinned:
            self._other_designs |= dict.fromkeys(homes - {pinned.parent}, f"another {top}")

    def __call__(self, need: Need, files: list[HdlFile]) -> list[HdlFile]:
        if need.key == self._top.key:
            files = [file for file in files if file in self.tops]
        kept = []
        for file in files:
            rivals = [other for other in files if other.digest != file.digest]
            if reason := self._unlisted(file, rivals) or self._foreign(file, rivals):
                self.explained.add(file)
                self.notes += [Note(reason)] * (Note(reason) not in self.notes)
            else:
                kept.append(file)
        return kept or files

    def _unlisted(self, file: HdlFile, rivals: list[HdlFile]) -> str | None:
        for path, names in self._lists.items():
            if path.parent == file.folder and file.path.name.lower() not in names:
                for rival in rivals:
                    if rival.folder == file.folder and rival.path.name.lower() in names:
                        return (
                            f"{self._show(path)} settles a rivalry: it names {rival.path.name}, "
                            f"so {file.path.name} is left out."
                        )
        return None

    def _foreign(self, file: HdlFile, rivals: list[HdlFile]) -> str | None:
        homes = [top.folder for top in self.tops]
        if file.folder in self._other_designs and any(
            closeness(rival.folder, homes) > closeness(file.folder, homes) for rival in rivals
        ):
            return (
                f"{self._show(file.folder)}/ has units of the same names, but they are parts of "
                f"{self._other_designs[file.folder]}, so they make no variant."
            )
        return None


def source_sets(
    resolver: Resolver, top: str, judge: Judge, kept: Sequence[HdlFile]
) -> list[SourceSet]:
    """One set for each folder that holds a version, and for each tie. `kept` files are in all."""
    resolver.sieve = judge
    homes = list(dict.fromkeys(file.folder for file in judge.tops))
    sets: dict[frozenset[tuple[str, str]], SourceSet] = {}
    seeds, tried, trials = deque(homes), set(homes), 0
    while seeds:
        start = SourceSet([seed := seeds.popleft()])
        start.homes += [home for home in homes if len(homes) == 1 and home != seed]
        start.waiting.append((Need("module", top), None))
        for file in kept:
            resolver.add(start, file, "work")
        for found in resolver.complete(start):
            sets.setdefault(frozenset((f.digest, lib) for f, lib in found.members), found)
            if len(sets) > MAX_VARIANTS or (trials := trials + 1) > _MAX_TRIALS:
                units = list_some(dict.fromkeys(resolver.rivals.values()))
                raise InputError(
                    f"{shown(resolver.reader.tree.root)}: the rival versions of {units} combine "
                    f"in more than {MAX_VARIANTS} ways. Name a narrower folder, or a source list."
                )
        seeds += [folder for folder in resolver.contenders if folder not in tried]
        tried.update(seeds)
    sound = [found for found in sets.values() if not found.clashes]
    if not sound:
        unit, first, second = next(iter(sets.values())).clashes[0]
        raise InputError(
            f"{shown(second.path)}: '{unit}' is also declared in {shown(first.path)}, and "
            f"'{top}' needs both files. Remove one of the two declarations."
        )
    # Code that calls its own library both 'work' and by name must be compiled into that library.
    members = sound[0].members
    twice = [lib for file, lib in members if lib != "work" and (file, "work") in members]
    if twice and resolver.top_library == "work":
        return source_sets(replace(resolver, top_library=twice[0]), top, judge, kept)
    return sound


def named(sets: Sequence[SourceSet], resolver: Resolver) -> dict[str, SourceSet]:
    """Names each set after the folders that set it apart, and if need be after the files."""
    if len(sets) == 1:
        return {DEFAULT_VARIANT: sets[0]}
    folders = [list(dict.fromkeys(f.folder for f in own)) for own in _own_files(sets, resolver)]
    parts = [[part for folder in own for part in folder.parts] for own in folders]
    shared = set(parts[0]).intersection(*parts)
    labels = [
        "-".join(dict.fromkeys(p for p in own if p not in shared)) or "".join(own[-1:])
        for own in parts
    ]
    names: dict[str, SourceSet] = {}
    for label, found in zip(labels, sets, strict=True):
        alike = [other for text, other in zip(labels, sets, strict=True) if text == label]
        words = [label] * (len(alike) < len(sets))
        if len(alike) > 1:
            files = _own_files([found, *alike], resolver)[0]
            words += [file.path.stem for file in files]
        stem = re.sub(r"[^\w.+-]+", "_", "-".join(words))[:80].strip("-") or "version"
        name, count = stem, 1
        while name in (*names, DEFAULT_VARIANT, EVERY_VARIANT):
            name = f"{stem}-{(count := count + 1)}"
        names[name] = found
    return dict(sorted(names.items()))


def _own_files(sets: Sequence[SourceSet], resolver: Resolver) -> list[list[HdlFile]]:
    """For each set, its versions of the units on which the sets differ."""
    shared = set.intersection(*({file.digest for file in found.files} for found in sets))
    own = [[file for file in found.files if file.digest not in shared] for found in sets]
    return [[file for file in files if file in resolver.rivals] or files for files in own]
