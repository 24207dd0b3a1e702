"""Counts what a synthesized netlist occupies."""

from collections import Counter

from athena.flow.netlist import Netlist
from athena.model.errors import RunFailure
from athena.model.target import RESOURCES, SharedSite, Target, Usage


def count_usage(netlist: Netlist, target: Target) -> Usage:
    counts = netlist.cell_counts()
    for site in target.shared_sites:
        counts[site.cell] -= _cells_sharing(netlist, site)
    return weigh(counts, target)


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
