"""The choices that steer the tools."""

from typing import Annotated, Any, Literal

from pydantic import Field

from athena.model.schema import Schema


class SynthOptions(Schema):
    bram: bool = Field(
        default=False, description="Infer block RAM. Results that use it rank apart."
    )
    dsp: bool = Field(
        default=False, description="Infer DSP blocks. Results that use them rank apart."
    )
    lutram: bool = Field(default=True, description="Infer LUT RAM.")
    carry: bool = Field(default=True, description="Use carry chains.")
    wide_luts: bool = Field(default=False, description="Join LUTs with the dedicated multiplexers.")
    enables: bool = Field(default=True, description="Use the flip-flops' clock enables.")
    adders: Literal["carry-save", "chain", "tree"] = Field(
        default="carry-save",
        description="Build a sum of three or more operands from full adders, from two-operand "
        "adders as written, or from a tree of them that is ordered by delay.",
    )
    mapping: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")] = Field(
        default="default", description="The ABC script, from flows/fpga/mappings/."
    )
    retime: bool = Field(
        default=False, description="Let ABC move flip-flops forwards through logic."
    )


class PnrOptions(Schema):
    placer: str | None = Field(
        default=None, description="nextpnr's placer. Default: the target's first."
    )
    router: str | None = Field(
        default=None, description="nextpnr's router. Default: the target's first."
    )
    density: Annotated[float, Field(ge=0.1, le=1)] | None = Field(
        default=None, description="The share of sites that the heap placer fills."
    )
    timing_weight: Annotated[int, Field(ge=0, le=1000)] | None = Field(
        default=None, description="How much the heap placer favours critical nets. nextpnr's: 10."
    )
    criticality_exponent: Annotated[int, Field(ge=1, le=16)] | None = Field(
        default=None, description="How sharply the heap placer singles them out. nextpnr's: 2."
    )
    alt_weights: bool = Field(
        default=False, description="Use router2's weights for congested designs."
    )
    timing_ripup: bool = Field(
        default=False, description="Reroute the worst paths, until any 'frequency_mhz' is met."
    )
    frequency_mhz: Annotated[float, Field(gt=0)] | None = Field(
        default=None, description="The frequency that the tools aim for."
    )


class Options(Schema):
    synth: SynthOptions = Field(default_factory=SynthOptions, description="Options for synthesis.")
    pnr: PnrOptions = Field(default_factory=PnrOptions, description="Options for place and route.")
    max_utilization: Annotated[float, Field(gt=0, le=1)] = Field(
        default=0.8, description="The fullest that an automatically chosen device may be."
    )

    def overridden_by(self, other: "Options") -> "Options":
        """These options, with each one that `other` states put in its place."""
        stated = (options.model_dump(exclude_unset=True) for options in (self, other))
        return Options.model_validate(merge(*stated))


def merge(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    """Mappings merge key by key; any other value in `top` replaces the one in `base`."""
    merged = dict(base)
    for key, value in top.items():
        both_mappings = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merge(merged[key], value) if both_mappings else value
    return merged
