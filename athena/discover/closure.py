"""Follows needs from a top to every file that it takes, and forks where rivals tie."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from athena.design.files import is_file, resolve
from athena.discover.index import Index, Reader
from athena.discover.tree import closeness, located
from athena.discover.units import HdlFile, Key, Need

Member = tuple[HdlFile, str]  # a file, and its library
Sieve = Callable[[Need, list[HdlFile]], list[HdlFile]]


@dataclass
class SourceSet:
    homes: list[Path]  # the folders whose files it prefers, in order
    members: dict[Member, list[Member]] = field(default_factory=dict)  # with what must precede
    declared: dict[tuple[Key, str], Member] = field(default_factory=dict)
    included: dict[HdlFile, list[HdlFile]] = field(default_factory=dict)  # with its includers
    macro_files: list[HdlFile] = field(default_factory=list)
    include_dirs: list[Path] = field(default_factory=list)
    missing: list[tuple[Need, HdlFile]] = field(default_factory=list)
    contested: list[HdlFile] = field(default_factory=list)  # taken in preference to a rival
    clashes: list[tuple[str, HdlFile, HdlFile]] = field(default_factory=list)
    waiting: deque[tuple[Need, Member | None]] = field(default_factory=deque)
    waiting_macros: deque[tuple[Need, Member | None]] = field(default_factory=deque)

    @property
    def files(self) -> list[HdlFile]:
        return list(dict.fromkeys(file for file, _ in self.members))

    def copy(self) -> "SourceSet":
        twin = SourceSet(**{name: value.copy() for name, value in vars(self).items()})
        twin.members = {member: list(earlier) for member, earlier in self.members.items()}
        twin.included = {file: list(users) for file, users in self.included.items()}
        return twin

    def sources(self, stated_order: Sequence[Path] = ()) -> list[Member]:
        """In an order that compiles. A header is left to the file that includes it."""
        place = {path: number for number, path in enumerate(stated_order)}
        # The stack is taken from its end: files without units first, and the top last.
        stack = sorted(self.members, key=lambda m: (not m[0].units, -place.get(m[0].path, 0)))
        ordered: dict[Member, None] = {}
        opened: set[Member] = set()
        while stack:
            if stack[-1] in opened:
                ordered.setdefault(stack.pop())
            else:
                opened.add(stack[-1])
                stack += [m for m in reversed(self.members[stack[-1]]) if m not in opened]
        return [m for m in ordered if m[0] not in self.included or m[0] in self.macro_files]


@dataclass
class Resolver:
    reader: Reader
    index: Index
    sieve: Sieve = lambda need, files: files
    libraries: Mapping[Path, str] = field(default_factory=dict)  # as a design file states them
    include_dirs: Sequence[Path] = ()
    top_library: str = "work"
    rivals: dict[HdlFile, str] = field(default_factory=dict)  # each with the unit at stake
    contenders: dict[Path, None] = field(default_factory=dict)  # folders with an eligible rival

    def complete(self, start: SourceSet) -> Iterator[SourceSet]:
        unfinished = [start]
        while unfinished:
            current = unfinished.pop()
            # Macros come last, since a header that is yet to be found may define them.
            while queue := current.waiting or current.waiting_macros:
                need, user = queue.popleft()
                first, *others = self._choices(current, need, user) or [None]
                for file in reversed(others):
                    unfinished.append(twin := current.copy())
                    self._take(twin, file, need, user)
                self._take(current, first, need, user)
            yield current

    def add(self, chosen: SourceSet, file: HdlFile, library: str) -> Member:
        member = file, self.libraries.get(file.path, library) if file.is_vhdl else "work"
        if member in chosen.members:
            return member
        chosen.members[member] = []
        chosen.clashes += _clashes(chosen, member)
        reading = file.simulation if self.index.simulating else file.synthesis
        for key in reading.keys():  # noqa: SIM118 (not a dict)
            chosen.declared.setdefault((key, member[1]), member)
        self.ask(chosen, member)
        return member

    def ask(self, chosen: SourceSet, member: Member) -> None:
        file = member[0]
        for need in (file.simulation if self.index.simulating else file.synthesis).needs:
            queue = chosen.waiting_macros if need.kind == "macro" else chosen.waiting
            queue.append((need, member))

    def _choices(self, chosen: SourceSet, need: Need, user: Member | None) -> list[HdlFile | None]:
        library = self._library(chosen, need, user)
        if need.kind == "header" and user:
            files = self._headers(need.name, user[0])
        else:
            files = self.index.declaring(need, user[0] if user else None)
        if need.kind == "macro":
            files = self._definers(need, files)
        if need.kind in ("architecture", "body"):
            # One that shares a file with another version of its entity belongs to that version.
            files = [f for f in files if not _clashes(chosen, (f, library))]
        versions = len({file.digest for file in files})
        if versions > 1 and need.kind != "macro":
            self.rivals.update({file: need.name for file in files if file not in self.rivals})
        for scope in (library, "work") if need.kind == "module" else (library,):
            if (known := chosen.declared.get((need.key, scope))) and (
                need.kind != "module" or known[0] in files
            ):
                return [known[0]]
        if taken := [file for file in files if file in chosen.included]:
            return [taken[0]]
        if not self.index.simulating:
            files = [file for file in files if not file.is_for_simulation] or files
        files = [f for f in files if self.libraries.get(f.path, library) == library] or files
        files = self.sieve(need, files)
        if len({file.digest for file in files}) > 1:
            self.contenders.update(dict.fromkeys(file.folder for file in files))
            files = [f for f in files if not _clashes(chosen, (f, library))] or files
        scores = {file: closeness(file.folder, chosen.homes) for file in files}
        highest = max(scores.values(), default=None)
        best = {f.digest: f for f in reversed(files) if scores[f] == highest}
        return list(reversed(best.values()))

    def _take(
        self, chosen: SourceSet, file: HdlFile | None, need: Need, user: Member | None
    ) -> None:
        if file is None:
            chosen.missing += [(need, user[0])] if user else []
            return
        library = self._library(chosen, need, user)
        if need.kind == "module" and need.library is None:  # a component binds to what is there
            library = next((lib for f, lib in chosen.members if f is file), library)
        member = self.add(chosen, file, library)
        if (file in self.rivals or file.folder in self.contenders) and file not in chosen.contested:
            chosen.contested.append(file)
            chosen.homes += [file.folder] * (file.folder not in chosen.homes)
        if user is None or user == member:
            return
        if need.kind == "header":
            chosen.included.setdefault(file, []).append(user[0])
            # The folder from which the literal leads to the header.
            folders = (user[0].folder, *self.include_dirs, *file.path.parents)
            found = (f for f in folders if located(resolve(need.name, f)) == located(file.path))
            folder = next(found, user[0].folder)
            if folder != user[0].folder and folder not in chosen.include_dirs:
                chosen.include_dirs.append(folder)
        if need.kind == "macro":
            includers = chosen.included.get(file, [])
            if not includers:
                chosen.macro_files += [file] * (not file.units)
            elif user[0] not in includers and user[0] not in chosen.included:
                chosen.members[user].append((includers[0], "work"))
        is_by_name = need.kind == "module" and need.library is None
        if need.kind not in ("architecture", "body") and not is_by_name:
            chosen.members[user].append(member)

    def _library(self, chosen: SourceSet, need: Need, user: Member | None) -> str:
        if user is None:
            return self.top_library
        if not user[0].is_vhdl:
            return "work"
        if need.library is None:
            # A component binds to an entity in the library of the package that declares it.
            component = re.compile(rf"\bcomponent\s+{re.escape(need.name)}\b")
            for file, library in chosen.members[user]:
                if any(u.kind == "package" and component.search(u.code) for u in file.units):
                    return library
        return user[1] if need.library in (None, "work") else need.library or "work"

    def _definers(self, need: Need, files: list[HdlFile]) -> list[HdlFile]:
        """A macro that is only tested is taken from no file but one made to hold macros."""
        if not self.index.simulating and need.is_optional:
            files = [file for file in files if not file.is_for_simulation]
        plain = [file for file in files if not file.units]
        return plain if plain or need.is_optional else files

    def _headers(self, literal: str, user: HdlFile) -> list[HdlFile]:
        for folder in (user.folder, *self.include_dirs):
            if is_file(path := resolve(literal, folder)):
                return self.reader.read([located(path)])
        parts = resolve(literal, Path()).parts
        paths = self.reader.tree.named(parts[-1]) if parts else []
        return self.reader.read(path for path in paths if path.parts[-len(parts) :] == parts)


def _clashes(chosen: SourceSet, member: Member) -> list[tuple[str, HdlFile, HdlFile]]:
    file, library = member
    return [
        (unit.name, other[0], file)
        for unit in file.synthesis.units
        if unit.kind in ("module", "package")
        and (other := chosen.declared.get(((unit.kind, unit.name.lower()), library)))
        and other[0].digest != file.digest
        and any(u.name == unit.name or file.is_vhdl for u in other[0].units)
    ]
