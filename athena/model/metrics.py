"""The formulas behind every derived figure. An unknown input gives an unknown result."""

# Raised whenever the harness, the area count or the cycle count changes its meaning.
# Results of different versions never rank together.
METHOD_VERSION = 1


def throughput_mbps(bits: int | None, cycles: float | None, mhz: float | None) -> float | None:
    if bits is None or cycles is None or mhz is None:
        return None
    return bits * mhz / cycles


def throughput_per_area(mbps: float | None, area: float | None) -> float | None:
    if mbps is None or not area:
        return None
    return mbps / area


def latency_ns(cycles: float | None, mhz: float | None) -> float | None:
    if cycles is None or mhz is None:
        return None
    return 1000 * cycles / mhz
