"""Picks the devices on which to try a core."""

from dataclasses import dataclass

from athena.flow.fpga.synthesis import Synthesis
from athena.model.errors import RunFailure
from athena.model.target import RESOURCES, Device, TargetChoice, Usage

RESOURCE_NAMES = {"luts": "LUTs", "ffs": "flip-flops", "brams": "block RAMs", "dsps": "DSP blocks"}


@dataclass(frozen=True)
class Candidate:
    device: Device
    limit: float  # the share of each resource that the core and its harness may fill


def candidates(choice: TargetChoice, synthesis: Synthesis, limit: float) -> list[Candidate]:
    """The devices that may do, smallest first. Packing has the last word on each."""
    core = synthesis.usage
    both: Usage = {name: core[name] + synthesis.harness_usage[name] for name in RESOURCES}
    if choice.device:
        if shortage := _shortage(both, choice.device, 1):
            raise RunFailure(f"the core and its harness do not fit: {shortage}.")
        return [Candidate(choice.device, 1)]

    automatic = [device for device in choice.target.devices if device.automatic]
    *smaller, largest = automatic or choice.target.devices
    found = [Candidate(device, limit) for device in smaller if not _shortage(both, device, limit)]
    # On the last device only the core is held to the limit, so its ports cannot shut it out.
    shortage = _shortage(core, largest, limit) or _shortage(both, largest, 1)
    if not shortage:
        found.append(Candidate(largest, 1))
    if not found:
        roomy = [device.name for device in choice.target.devices if not _shortage(both, device, 1)]
        mend = f"Try --target {choice.target.name}:{roomy[0]}" if roomy else "Try a larger family"
        raise RunFailure(f"no {choice.target.name} device is large enough: {shortage}. {mend}.")
    return found


def _shortage(usage: Usage, device: Device, limit: float) -> str | None:
    for name, capacity in device.capacity.items():
        if usage[name] > limit * capacity:
            return describe_shortage(RESOURCE_NAMES[name], usage[name], capacity, device, limit)
    return None


def describe_shortage(noun: str, used: float, capacity: int, device: Device, limit: float) -> str:
    share = "" if limit == 1 else f"{limit:.0%} of "
    return f"{used:,.10g} {noun} are more than {share}the {capacity:,} of {device.name}"
