"""Counts what a synthesized netlist occupies."""

from collections import Counter
from fnmatch import fnmatchcase

from athena.flow.netlist import Bit, Netlist
from athena.model.errors import RunFailure
from athena.model.target import RESOURCES, FedPins, SharedSite, Target, Usage


def count_usage(netlist: Netlist, target: Target) -> Usage:
    counts = netlist.cell_counts()
    for site in target.shared_sites:
        counts[site.cell] -= _cells_sharing(netlist, site)
    usage = weigh(counts, target)
    usage["luts"] += _luts_used_as_wires(netlist, target.fed_pins)
    return usage


def weigh(cell_counts: dict[str, int], target: Target) -> Usage:
    usage: Usage = dict.fromkeys(RESOURCES, 0)
    for cell_type, count in cell_counts.items():
        each = target.usage_of(cell_type) if count else {}
        if each is None:
            raise RunFailure(
                f"the netlist holds cells of type '{cell_type}', whose size on {target.name} is "
                "unknown, so its area is too. If that is a black box, add its source; if it is a "
                "primitive, list it under 'cells' in a copy of the target's file."
            )
        for resource, amount in each.items():
            usage[resource] += amount * count
    return usage


def _cells_sharing(netlist: Netlist, site: SharedSite) -> int:
    def by_nets(cell_type: str, pins: list[str]) -> Counter[object]:
        return Counter(
            tuple(tuple(cell["connections"].get(pin, ())) for pin in pins)
            for cell in netlist.cells
            if cell["type"] == cell_type
        )

    guests = by_nets(site.cell, list(site.pins))
    return (guests & by_nets(site.host, list(site.pins.values()))).total()


def _luts_used_as_wires(netlist: Netlist, rules: tuple[FedPins, ...]) -> int:
    sites: set[object] = set()
    seated: set[Bit] = set()  # a driver can sit beside one pin only
    for rule in rules:
        for cell in (cell for cell in netlist.cells if cell["type"] == rule.cell):
            nets = cell["connections"]
            for index, bit in enumerate(bit for pin in rule.pins for bit in nets.get(pin, ())):
                shared = rule.shared_if_same
                if isinstance(bit, int):
                    sites.add((bit, *nets.get(shared, ())) if shared else (id(cell), index, bit))
                    if _is_driven_by(netlist, bit, rule.drivers):
                        seated.add(bit)
    return len(sites) - len(seated)


def _is_driven_by(netlist: Netlist, bit: Bit, patterns: tuple[str, ...]) -> bool:
    if (cell := netlist.drivers.get(bit)) is None:
        return False
    names = (f"{cell['type']}.{pin}" for pin, bits in cell["connections"].items() if bit in bits)
    return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)
