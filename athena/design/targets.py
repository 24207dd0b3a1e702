"""Finds and reads target files."""

from pathlib import Path
from typing import Any

from athena import locations
from athena.design.validation import validate
from athena.design.yaml_file import read_mapping
from athena.model.core import Core
from athena.model.errors import InputError, suggest
from athena.model.options import Options
from athena.model.target import Target, TargetChoice

DEFAULT_TARGET = "ecp5"


def target_files() -> dict[str, Path]:
    """Each target's file by its name. A user's file hides a bundled one of the same name."""
    folders = reversed(locations.search_path("configs", "targets"))
    files = {file.stem: file for folder in folders for file in folder.glob("*.yaml")}
    return dict(sorted(files.items()))


def read_target(path: Path) -> Target:
    return validate(Target, *read_mapping(path, Target))


def all_targets() -> list[Target]:
    return [read_target(path) for path in target_files().values()]


def describe_targets() -> list[dict[str, Any]]:
    shown = {"name", "title", "area_unit", "area_note", "timing_note", "router"}
    shown_of_device = {"name", "aliases", "speed_grade", "capacity", "automatic"}
    return [
        target.model_dump(mode="json", include=shown)
        | {"devices": [d.model_dump(mode="json", include=shown_of_device) for d in target.devices]}
        for target in all_targets()
    ]


def choose_target(text: str, place: str = "--target", folder: Path = Path()) -> TargetChoice:
    """Reads FAMILY or FAMILY:DEVICE, where FAMILY is a name or the path of a target file."""
    family, _, device_name = text.partition(":")
    files = target_files()
    if family.endswith((".yaml", ".yml")):
        target = read_target(folder / family)
    elif path := files.get(family) or files.get(family.lower()):
        target = read_target(path)
    else:
        raise InputError(f"{place}: unknown target '{family}'. {suggest(family, files, 'targets')}")
    if not device_name:
        return TargetChoice(target=target)
    for device in target.devices:
        if device_name.casefold() in (name.casefold() for name in (device.name, *device.aliases)):
            return TargetChoice(target=target, device=device)
    names = ", ".join(device.name for device in target.devices)
    raise InputError(f"{place}: {target.name} has no device '{device_name}'. It has: {names}.")


def declared_targets(core: Core) -> list[TargetChoice]:
    return [
        choose_target(text, core.places.of("targets", index), core.folder)
        for index, text in enumerate(core.descriptor.targets or [DEFAULT_TARGET])
    ]


def resolve_options(core: Core, target: Target) -> Options:
    """The options of one run, with every default filled in and every choice checked."""
    known = {*target_files(), target.name}
    for name in core.descriptor.target_options:
        if name not in known and not any(".y" in text for text in core.descriptor.targets):
            place = core.places.of("target_options", name)
            raise InputError(f"{place}: unknown target '{name}'. {suggest(name, known, 'targets')}")

    def place_of(*key: str) -> str:
        general = core.places.by_key.get(("options", *key), "")
        special = core.places.by_key.get(("target_options", target.name, *key))
        return (
            general if general.startswith("--set") else special or core.places.of("options", *key)
        )

    tool_defaults = Options.model_validate(
        {"pnr": {"placer": target.placers[0], "router": target.routers[0]}}
    )
    options = tool_defaults.overridden_by(target.options).overridden_by(
        core.options_for(target.name)
    )
    for name, offered in (("placer", target.placers), ("router", target.routers)):
        if (chosen := getattr(options.pnr, name)) not in offered:
            mend = suggest(str(chosen), offered, f"{name}s")
            raise InputError(
                f"{place_of('pnr', name)}: {target.name} has no {name} '{chosen}'. {mend}"
            )
    check_mapping(options.synth.mapping, place_of("synth", "mapping"))
    return target.effective(options)


def check_mapping(name: str, place: str) -> None:
    if name not in (known := mapping_names()):
        mend = suggest(str(name), known, "mappings")
        raise InputError(f"{place}: there is no mapping '{name}'. {mend}")


def mapping_names() -> list[str]:
    folders = locations.search_path("flows", "fpga", "mappings")
    return sorted({file.stem for folder in folders for file in folder.glob("*.j2")})
