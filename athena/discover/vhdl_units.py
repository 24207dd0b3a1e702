"""Reads the units of a VHDL file."""

import re
from collections.abc import Iterator

from athena import vhdl_text
from athena.discover.units import Instance, Need, Port, Reading, Unit, bracketed

_START = re.compile(
    r"\b(?P<kind>entity|package\s+body|package|context|architecture|configuration)\s+(?P<name>\w+)"
    r"\s+(?:of\s+(?:\w+\.)?(?P<entity>\w+)\s+)?is\b"
)
_INSTANCE = re.compile(
    r"\w\s*:\s*(?:(?P<how>entity|configuration|component)\s+)?(?:\w+\s*\.\s*)*(?P<name>\w+)"
    r"(?:\s*\(\s*\w+\s*\))?(?(how)|(?=\s+(?:generic|port)\s+map\b))"
)
_MAP = re.compile(r"\s*(generic|port)\s+map\s*(?=\()")


def read(text: str) -> Reading:
    code = vhdl_text.code_only(text).lower()
    entities = {entity.name.lower(): entity for entity in vhdl_text.entities(text)}
    # Reset levels are character literals, which `code` has lost.
    literal = vhdl_text.without_comments(text).lower()
    literal = re.sub(r"""(?<![\w)])('[^\n]')|"[^"\n]*\"""", lambda s: s[1] or '""', literal)
    starts = list(_START.finditer(literal))
    units, needs = [], list(_named_units(code))
    for start, end in zip(starts, [*(s.start() for s in starts[1:]), len(literal)], strict=False):
        kind, name, body = start["kind"], start["name"], literal[start.end() : end]
        if kind == "entity" and name in entities:
            units.append(_entity(entities[name]))
            needs.append(Need("architecture", name, "work"))
        elif kind in ("architecture", "configuration") and start["entity"]:
            instances = list(_instances(body))
            needs.append(Need("module", start["entity"], "work"))
            bound = re.findall(r":\s*(\w+)\s+use\s+(?:entity|configuration|open)\b", body)
            components = (i.module for i in instances if i.module not in bound)
            direct = {need.name for need in needs if need.kind == "module"}
            needs += [Need("module", name) for name in components if name not in direct]
            used = re.findall(r"\buse\s+entity\s+\w+\.(\w+)", body)
            if kind == "configuration":
                units.append(Unit("module", name, instances=[Instance(start["entity"], ())]))
                units[-1].instances += [Instance(entity, ()) for entity in used]
            else:
                instances += [Instance(entity, ()) for entity in used]
                units.append(
                    Unit("architecture", start["entity"], name, instances=instances, code=body)
                )
        elif kind.endswith("body"):
            units.append(Unit("body", name))
            needs.append(Need("package", name, "work"))
        elif kind in ("package", "context"):
            units.append(Unit("package", name, code=body))
            needs.append(Need("body", name, "work", is_optional=True))
    return Reading(units, list(dict.fromkeys(needs)))


def _entity(entity: vhdl_text.Entity) -> Unit:
    ports = [
        Port(port.name, port.mode == "in", not re.search(r"\(|vector", port.type.lower()))
        for port in entity.ports
    ]
    generics = {generic.name: generic.default is not None for generic in entity.generics}
    return Unit("module", entity.name, can_be_top=True, ports=ports, parameters=generics)


def _named_units(code: str) -> Iterator[Need]:
    """Whatever the code reaches through a library's name."""
    clauses = ",".join(re.findall(r"\blibrary\s+([\w\s,]+);", code))
    libraries = {"work", *re.findall(r"\w+", clauses)} - {"ieee", "std"}
    selected = (
        r"(?:\b(use|context|new|entity|configuration)\s+)?(?<![\w.])(\w+)\s*\.\s*(\w+)"
        r"(?:\s*\(\s*(\w+)\s*\))?"
    )
    for keyword, library, name, architecture in re.findall(selected, code):
        # An architecture inherits the library clauses of its entity, which may be in another file.
        is_inherited = keyword == "entity"
        if name == "all" or not (library in libraries or is_inherited):
            continue
        if keyword in ("entity", "configuration"):
            yield Need("module", name, library)
            if architecture:
                yield Need("architecture", f"{name}({architecture})", library, is_optional=True)
        else:
            yield Need("package", name, library, is_optional=not keyword)


def _instances(body: str) -> Iterator[Instance]:
    for start in _INSTANCE.finditer(body):
        if start["name"] == "is":  # an attribute specification
            continue
        position, ports = start.end(), list[str]()
        while mapping := _MAP.match(body, position):
            items, position = bracketed(body, mapping.end())
            ports = items if mapping[1] == "port" else ports
        pairs = (item.rpartition("=>") for item in ports)
        yield Instance(
            start["name"],
            tuple((port.strip() or n, signal.strip()) for n, (port, _, signal) in enumerate(pairs)),
        )
