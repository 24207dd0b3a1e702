"""Turns a descriptor file into cores: one for each variant."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import reduce
from pathlib import Path
from typing import Any

from athena import locations
from athena.design.files import find_files
from athena.design.snapshot import snapshot
from athena.design.spelling import spelt_as_the_entity
from athena.design.validation import validate
from athena.design.yaml_file import read_mapping, read_value
from athena.model.core import Core, KeyPath, Places
from athena.model.descriptor import Descriptor, DescriptorFile
from athena.model.errors import InputError, suggest
from athena.model.options import Options, merge

DEFAULT_VARIANT = "default"
EVERY_VARIANT = "all"
MAX_VARIANTS = 256
_MERGED_KEYS = (
    *("parameters", "defines", "properties", "operations", "options", "target_options"),
    *("ports", "tie", "testbench", "architectures"),
)


@dataclass(frozen=True)
class Design:
    """A descriptor that has been read and checked."""

    name: str
    path: Path
    variants: tuple[str, ...]
    _data: dict[str, Any] = field(repr=False)
    _places: Places = field(repr=False)


def load_design(design: str | os.PathLike[str]) -> Design:
    """Reads a descriptor, given its path or the name of a bundled design."""
    return _load(design, must_run=True)


def declared_variant(
    design: Design | str | os.PathLike[str], variant: str, settings: Mapping[str, Any]
) -> Descriptor:
    """What a descriptor says of a core that another tool built. It needs no sources or cycles."""
    loaded = design if isinstance(design, Design) else _load(design, must_run=False)
    if variant not in loaded.variants:
        mend = suggest(variant, loaded.variants, "variants")
        raise InputError(f"{loaded._places.of('variants')}: no variant '{variant}'. {mend}")
    return _resolve(loaded._data, loaded._places, variant, settings, must_run=False)[0]


def _load(design: str | os.PathLike[str], must_run: bool) -> Design:
    path = _locate(os.fspath(design))
    data, places = read_mapping(path, DescriptorFile)
    variants = data.get("variants") or {}
    if not isinstance(variants, dict):
        raise InputError(
            f"{places.of('variants')}: 'variants' must map each name to the keys that it changes."
        )
    if len(variants) > MAX_VARIANTS:
        raise InputError(
            f"{places.of('variants')}: {len(variants):,} variants are more than the limit of "
            f"{MAX_VARIANTS}. Split the file, or vary parameters with --set."
        )
    for name, keys in variants.items():
        place = places.of("variants", name)
        if name == EVERY_VARIANT or not name.strip() or not name.isprintable():
            raise InputError(f"{place}: a variant cannot be called {name!r}. Rename it.")
        if not isinstance(keys, dict | None):
            raise InputError(f"{place}: variant '{name}' must be a mapping of descriptor keys.")
    # Where only the variants have sources, they are rivals, and none is the default.
    has_default = "sources" in data or not any(
        "sources" in (keys or {}) for keys in variants.values()
    )
    names = tuple(dict.fromkeys([*[DEFAULT_VARIANT] * has_default, *variants]))
    descriptors = [_resolve(data, places, name, {}, must_run)[0] for name in names]
    return Design(descriptors[0].name, path, names, data, places)


def select_cores(
    design: Design, variants: Sequence[str] = (), settings: Mapping[str, Any] | None = None
) -> list[Core]:
    """The named variants, else the default one, else all. `settings` has dotted keys."""
    for name in variants:
        if name not in (*design.variants, EVERY_VARIANT):
            mend = suggest(name, design.variants, "variants")
            raise InputError(f"{design._places.of('variants')}: no variant '{name}'. {mend}")
    variants = variants or [
        DEFAULT_VARIANT if DEFAULT_VARIANT in design.variants else EVERY_VARIANT
    ]
    names = design.variants if EVERY_VARIANT in variants else variants
    return [_core(design, name, settings or {}) for name in dict.fromkeys(names)]


def parse_settings(assignments: Sequence[str]) -> dict[str, Any]:
    settings = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--set {assignment}: expected KEY=VALUE, such as parameters.WIDTH=8.")
        settings[key.strip()] = read_value(value, f"--set {key}")
    return settings


def _locate(design: str) -> Path:
    path = Path(design).expanduser()
    if path.is_file():
        return path.absolute()
    bundled = {
        file.stem: file
        for folder in reversed(locations.search_path("designs"))
        for file in sorted(folder.glob("*.yaml"))
    }
    if design in bundled:
        return bundled[design]
    if path.is_dir():
        raise InputError(f"{design}: this is a folder. Name the descriptor, a .yaml file.")
    if path.suffix or len(path.parts) > 1:
        nearby = [str(file) for file in sorted(path.parent.glob("*.y*ml"))]
        mend = suggest(design, nearby, "descriptors in that folder")
        if path.stem in bundled:
            mend += f" For the bundled design, give just its name: {path.stem}"
    else:
        mend = suggest(design, sorted(bundled), "bundled designs")
    raise InputError(f"{design}: no such file. {mend}")


def _core(design: Design, variant: str, settings: Mapping[str, Any]) -> Core:
    descriptor, places = _resolve(design._data, design._places, variant, settings)
    folder = design.path.parent
    files = snapshot(descriptor, folder, places)
    descriptor = spelt_as_the_entity(descriptor, files.core)
    return Core(
        variant=variant,
        descriptor=descriptor,
        hdl=replace(files.core, top=descriptor.top),
        adapter=files.adapter,
        testbench=files.testbench,
        vector_files=find_files(("vectors",), descriptor.vectors, folder, places),
        forced_options=Options.model_validate(_nested(settings).get("options") or {}),
        places=places,
        folder=folder,
    )


def _resolve(
    data: dict[str, Any],
    places: Places,
    variant: str,
    settings: Mapping[str, Any],
    must_run: bool = True,
) -> tuple[Descriptor, Places]:
    """Lays a variant, then the settings, over the descriptor's own keys."""
    base = {key: value for key, value in data.items() if key != "variants"}
    changes = (data.get("variants") or {}).get(variant) or {}
    resolved = reduce(_override, (changes, _nested(settings)), base)

    by_key: dict[KeyPath, str] = dict(places.by_key)
    for key, place in places.by_key.items():
        if key[:2] == ("variants", variant) and key[2:]:
            by_key[key[2:]] = place
    for dotted in settings:
        path = tuple(dotted.split("."))
        by_key = {key: place for key, place in by_key.items() if key[: len(path)] != path}
        for length in range(1, len(path) + 1):
            by_key.setdefault(path[:length], f"--set {dotted}")
    places = Places(by_key)

    # A key with nothing after its colon counts as left out, if it is a real key.
    known = Descriptor.model_fields
    stated = {key: v for key, v in resolved.items() if v is not None or key not in known}
    for name in get_close_matches("variants", base, n=1, cutoff=0.75):
        raise InputError(f"{places.of(name)}: unknown key '{name}'. Did you mean 'variants'?")
    if not must_run:
        return validate(Descriptor, stated | {"sources": ["unread"]}, places), places
    descriptor = validate(Descriptor, stated, places)
    _check_figures(descriptor, places)
    return descriptor, places


def _override(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    kept = {key: v for key, v in base.items() if key in _MERGED_KEYS or key not in changes}
    # A bench that is given as its list of files can be added to like any other.
    if isinstance(changes.get("testbench"), dict) and isinstance(kept.get("testbench"), list | str):
        kept["testbench"] = {"sources": kept["testbench"]}
    return merge(kept, changes)


def _nested(settings: Mapping[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for dotted, value in settings.items():
        nested = merge(nested, reduce(lambda v, key: {key: v}, reversed(dotted.split(".")), value))
    return nested


def _check_figures(descriptor: Descriptor, places: Places) -> None:
    for key in ("vectors", "ports", "tie", "padding", "adapter"):
        if getattr(descriptor, key) and not descriptor.interface:
            raise InputError(
                f"{places.of(key)}: '{key}' needs a driver to apply it. Add 'interface: hash'."
            )
    if descriptor.padding and descriptor.properties.hardware_padding:
        raise InputError(
            f"{places.of('padding')}: the driver pads, so 'hardware_padding' cannot be true."
        )
    operations = descriptor.declared_operations()
    if descriptor.interface and descriptor.interface not in operations:
        raise InputError(
            f"{places.of('operations')}: the interface measures '{descriptor.interface}', "
            "so 'operations' must list it."
        )
    for name, operation in operations.items():
        place = places.of("operations", name or "")
        measurable = name is not None and name == descriptor.interface
        stated = operation.model_fields_set
        if "block_bits" not in stated or (measurable and operation.block_bits is None):
            raise InputError(
                f"{place}: the key 'block_bits' is missing. Give the bits in one block of data."
            )
        if measurable and (operation.block_bits or 0) % 8:
            raise InputError(f"{places.of('block_bits')}: 'block_bits' must be a multiple of 8.")
        if "cycles_per_block" not in stated and not measurable:
            raise InputError(
                f"{place}: the key 'cycles_per_block' is missing. Declare it, write 'unknown', "
                "or name an 'interface' through which it can be measured."
            )
