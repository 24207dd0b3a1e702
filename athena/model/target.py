"""A target: a device family, as its YAML file describes it."""

from fnmatch import fnmatchcase
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from athena.model.options import Options, PnrOptions, SynthOptions
from athena.model.schema import Schema

Resource = Literal["luts", "ffs", "brams", "dsps"]
RESOURCES: tuple[Resource, ...] = ("luts", "ffs", "brams", "dsps")
Usage = dict[Resource, float]


class Device(Schema):
    name: str
    aliases: tuple[str, ...] = ()
    die: str | None = None  # shared by devices that differ only in name
    speed_grade: str
    arguments: tuple[str, ...] = ()
    capacity: dict[Resource, NonNegativeInt]
    pins: dict[str, str] = Field(default_factory=dict)
    automatic: bool = True


class SharedSite(Schema):
    """`cell` takes no site of its own if a `host` cell has the same nets on these pins."""

    cell: str
    host: str
    pins: dict[str, str]


class FedPins(Schema):
    """Pins of `cell` that only the LUT beside it can drive.

    Each net on them takes that LUT as a wire, unless one of `drivers` can sit there instead.
    """

    cell: str
    pins: tuple[str, ...]
    drivers: tuple[str, ...]  # shell patterns of TYPE.PIN
    shared_if_same: str | None = None  # cells that also agree on this pin share the LUT


class Target(Schema):
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]
    title: str
    flow: Literal["fpga"]
    area_unit: str
    area_note: str
    timing_note: str
    synthesis_template: str
    pins_template: str | None = None
    synthesis_options: tuple[str, ...]
    options: Options = Field(default_factory=Options)
    primitives: tuple[str, ...]
    wrappers_template: str | None = None
    models: tuple[str, ...]
    model_defines: tuple[str, ...] = ()
    unmodelled_cells: tuple[str, ...] = ()
    router: Annotated[str, Field(pattern=r"^nextpnr-[a-z0-9-]+$")] | None = None
    router_is_optional: bool = False
    router_arguments: tuple[str, ...] = ()
    placers: Annotated[tuple[str, ...], Field(min_length=1)] = ("heap",)
    has_density: bool = False
    has_criticality_exponent: bool = False
    routers: Annotated[tuple[str, ...], Field(min_length=1)] = ("router1",)
    cells: dict[str, Usage]
    shared_sites: tuple[SharedSite, ...] = ()
    fed_pins: tuple[FedPins, ...] = ()
    untimed_cells: tuple[str, ...] = ()
    unplaceable_cells: tuple[str, ...] = ()
    packed_resources: dict[str, Resource] = Field(default_factory=dict)
    devices: Annotated[tuple[Device, ...], Field(min_length=1)]

    def usage_of(self, cell_type: str) -> Usage | None:
        """What one cell occupies, or None for a type that this target does not describe."""
        if cell_type in self.cells:
            return self.cells[cell_type]
        matches = (use for pattern, use in self.cells.items() if fnmatchcase(cell_type, pattern))
        return next(matches, None)

    def effective(self, options: Options) -> Options:
        """The options less those that change nothing here, which must not change a result's id."""
        pnr = options.pnr
        is_heap = pnr.placer == "heap"
        has_effect = {
            "density": is_heap and self.has_density,
            "timing_weight": is_heap,
            "criticality_exponent": is_heap and self.has_criticality_exponent,
            "alt_weights": pnr.router == "router2",
            "frequency_mhz": pnr.timing_ripup,
        }
        idle = {name for name, matters in has_effect.items() if not matters}
        return Options(
            synth=SynthOptions(**options.synth.model_dump(include=set(self.synthesis_options))),
            pnr=PnrOptions(**pnr.model_dump(exclude=idle)),
            max_utilization=options.max_utilization,
        )

    def is_untimed(self, cell_type: str) -> bool:
        return any(fnmatchcase(cell_type, pattern) for pattern in self.untimed_cells)

    def is_unplaceable(self, cell_type: str) -> bool:
        return any(fnmatchcase(cell_type, pattern) for pattern in self.unplaceable_cells)


class TargetChoice(Schema):
    """A target as the user named it: the family, and perhaps one device of it."""

    target: Target
    device: Device | None = None

    @property
    def label(self) -> str:
        return self.target.name + (f":{self.device.name}" if self.device else "")
