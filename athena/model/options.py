"""The choices that steer the tools."""

from typing import Annotated, Any

from pydantic import Field

from athena.model.schema import Schema


class SynthOptions(Schema):
    bram: bool = False
    dsp: bool = False
    lutram: bool = True
    carry: bool = True
    wide_luts: bool = False


class PnrOptions(Schema):
    placer: str | None = None
    router: str | None = None
    density: Annotated[float, Field(ge=0.1, le=1)] | None = None
    alt_weights: bool = False
    timing_ripup: bool = False
    frequency_mhz: Annotated[float, Field(gt=0)] | None = None


class Options(Schema):
    synth: SynthOptions = Field(default_factory=SynthOptions)
    pnr: PnrOptions = Field(default_factory=PnrOptions)
    max_utilization: Annotated[float, Field(gt=0, le=1)] = 0.8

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
