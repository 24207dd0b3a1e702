"""Puts together the descriptor for a path."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from athena.discover.bench import bench_entry
from athena.discover.closure import Resolver, SourceSet
from athena.discover.data_files import table_folders
from athena.discover.index import Index
from athena.discover.notes import Entry, Note, todo
from athena.discover.render import SourceFile
from athena.discover.rivals import Judge, named, source_sets
from athena.discover.settings import parameters_entry, settable
from athena.discover.signals import Tracer, clock_and_reset
from athena.discover.start import Start, read_start
from athena.discover.tops import choose_top
from athena.discover.tree import Tree
from athena.discover.units import Kind, Need
from athena.locations import shown
from athena.model.errors import list_some
from athena.model.values import UNKNOWN

_MISSING: dict[Kind, str] = {
    "module": "Instantiated, but declared in no file: {}. They may be vendor primitives; "
    "if not, add their files to 'sources'.",
    "package": "Used, but declared in no file: the packages {}. They may be a vendor's; "
    "if not, add their files to 'sources'.",
    "architecture": "No file has an architecture of {}. Add it to 'sources'.",
    "header": "Included, but not found: {}. Add their folders to 'include_dirs'.",
    "macro": "Used, but defined in no file: the macros {}. Add them to 'defines'.",
}


@dataclass(frozen=True)
class Proposal:
    name: str
    top: str
    shared: list[Entry]
    variants: dict[str, list[Entry]]  # what differs; empty if there are no rivals


def propose(
    path: Path, folder: Path, top: str | None, block_bits: int | None, cycles: float | None
) -> Proposal:
    """`folder` is where the descriptor will be."""
    start = read_start(path, top)
    stated, reader = start.stated, start.reader
    if top and top == stated.name and not start.index.declaring(Need("module", top)):
        top = None  # it has chosen a design of a Xeda project
    top, top_notes = choose_top(start.tops_among, top, start.evidence, shown(path))
    resolver = Resolver(
        reader, start.index, libraries=stated.libraries, include_dirs=stated.include_dirs
    )
    judge = Judge(resolver, top, start.lists, start.pinned)
    # A listed file without units sets macros or declares things for all, which no need shows.
    kept = [file for file in reader.read(stated.files) if not file.units and not file.is_vhdl]
    sets = named(source_sets(resolver, top, judge, kept), resolver)

    bench_files = [file for bench in stated.benches for file in bench.files]
    everything = [*start.index.files, *reader.read([*bench_files, *reader.tree.hdl])]
    benches = Resolver(
        reader,
        Index(everything, simulating=True),
        libraries=stated.libraries,
        include_dirs=stated.include_dirs,
    )
    variants = {
        name: [
            *_core(start, chosen, top, folder),
            bench_entry(benches, chosen, top, stated, folder),
        ]
        for name, chosen in sets.items()
    }
    name = re.sub(r"[^\w.+-]+", "_", stated.name or "").strip("._-")[:100] or top
    description = " ".join((stated.description or "").split()) or None
    defines, define_notes = settable(stated.defines, None)
    is_vhdl = any(file.is_vhdl for chosen in sets.values() for file in chosen.files)
    notes = [
        *stated.all_notes(),
        *reader.notes,
        *judge.notes,
        *_left_out(start, sets, resolver, judge),
    ]
    shared = [
        Entry("name", name, [Note("Rankings group by 'algorithm', which defaults to this name.")]),
        Entry("description", description),
        Entry("top", top, top_notes),
        *_figures(block_bits, cycles),
        Entry("vhdl_standard", stated.vhdl_standard if is_vhdl else None),
        Entry("defines", defines or None, define_notes),
        Entry("found", None, notes),
    ]
    first, *others = variants.values()
    if not others:
        return Proposal(name, top, shared + first, {})
    common = [e for e in first if e.key != "sources" and all(e in own for own in others)]
    own = {label: [e for e in entries if e not in common] for label, entries in variants.items()}
    return Proposal(name, top, shared + common, own)


def _figures(block_bits: int | None, cycles: float | None) -> list[Entry]:
    text = (
        "Give the bits in one block, and the cycles that a block takes with its I/O. "
        "While either is unknown, a run gives area and frequency, and no throughput."
    )
    whole = int(cycles) if cycles and cycles.is_integer() else cycles
    return [
        Entry("block_bits", block_bits or UNKNOWN, [] if block_bits and cycles else [todo(text)]),
        Entry("cycles_per_block", whole or UNKNOWN),
    ]


def _core(start: Start, chosen: SourceSet, top: str, folder: Path) -> list[Entry]:
    stated, tree = start.stated, start.reader.tree
    tracer = Tracer(chosen, start.reader.defines)
    unit = tracer.unit(top) or next(u for _, u in start.index.modules() if u.name == top)
    sources = [SourceFile(file.path, library) for file, library in chosen.sources(stated.files)]
    tables, notes = table_folders(chosen.files, [folder, *chosen.include_dirs], tree, chosen.homes)
    return [
        Entry("sources", sources, list(_source_notes(chosen, tree))),
        Entry("include_dirs", list(dict.fromkeys([*chosen.include_dirs, *tables])) or None, notes),
        *clock_and_reset(tracer, unit, stated.clocks),
        parameters_entry(stated.parameters, unit),
    ]


def _source_notes(chosen: SourceSet, tree: Tree) -> Iterator[Note]:
    for kind, text in _MISSING.items():
        if names := {
            need.name: f"{need.name} (in {tree.show(file.path)})"
            for need, file in chosen.missing
            if need.kind == kind and not need.is_optional
        }:
            yield todo(text.format(list_some(names.values(), limit=20)))
    tested = {need.name for need, _ in chosen.missing if need.kind == "macro" and need.is_optional}
    if tested := tested - {"YOSYS"}:
        names_text = list_some(sorted(tested), limit=20)
        yield Note(
            f"These macros are tested, and stay unset unless 'defines' has them: {names_text}."
        )
    if chosen.macro_files:
        files = list_some(dict.fromkeys(tree.show(file.path) for file in chosen.macro_files))
        yield Note(f"Listed for the macros that they define: {files}.")
    if libraries := sorted({library for _, library in chosen.members} - {"work"}):
        yield Note(f"VHDL libraries besides work: {', '.join(libraries)}.")
    if borrowed := [tree.show(file.path) for file in chosen.files if file.is_for_simulation]:
        yield Note(f"Needed by the top, though they look like bench files: {list_some(borrowed)}.")
    for file in chosen.files:
        labels: dict[str, list[str]] = {}
        for unit in file.synthesis.units:
            labels.setdefault(unit.name, []).extend(filter(None, [unit.label]))
        for entity, own in labels.items():
            if len(own) > 1 and not _always_named(entity, chosen):
                yield todo(
                    f"{tree.show(file.path)} has several architectures of {entity}: "
                    f"{', '.join(own)}. Unless an instance names one, VHDL takes the last."
                )


def _always_named(entity: str, chosen: SourceSet) -> bool:
    """Whether every instance of the entity says which architecture it takes."""
    code = " ".join(unit.code for file in chosen.files for unit in file.synthesis.units)
    instance = rf":\s*(?:entity\s+\w+\.|component\s+)?{entity}\b\s*(\(?)"
    brackets = re.findall(instance, code)
    return bool(brackets) and all(brackets)


def _left_out(
    start: Start, sets: dict[str, SourceSet], resolver: Resolver, judge: Judge
) -> Iterator[Note]:
    show = start.reader.tree.show
    used = {file.digest for chosen in sets.values() for file in chosen.files}
    if len(sets) > 1:
        units = {unit: None for file, unit in resolver.rivals.items() if file.digest in used}
        yield Note(
            f"There are rival versions of {list_some(units)}, so each consistent set of files is "
            f"a variant: {', '.join(sets)}. All of them run, unless --variant names some."
        )
    unused = [f for f in start.index.files if f.digest not in used and f not in judge.explained]
    if rivals := [f"{show(f.path)} ({resolver.rivals[f]})" for f in unused if f in resolver.rivals]:
        yield todo(
            "These files hold other versions of needed units, and are in no variant, because they "
            f"are for simulation or fit no set: {list_some(rivals, limit=20)}. Check that."
        )
    rest = [show(f.path) for f in unused if f not in resolver.rivals and not f.is_for_simulation]
    if rest and not start.pinned:
        yield Note(f"Left out, since the top does not need them: {list_some(rest)}.")
