"""Metrics, and the line through the cycle counts."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from athena.model import metrics
from athena.verify import cycles

POSITIVE = st.floats(0.01, 1e6)


def test_the_published_example():
    mbps = metrics.throughput_mbps(128, 12, 282.65)
    assert round(mbps) == 3015
    assert round(metrics.throughput_per_area(mbps, 3430), 3) == 0.879


@given(st.integers(1, 10**6), POSITIVE, POSITIVE)
def test_throughput_is_bits_over_latency(bits, count, mhz):
    seconds = metrics.latency_ns(count, mhz) * 1e-9
    assert metrics.throughput_mbps(bits, count, mhz) * 1e6 == pytest.approx(bits / seconds)


def test_an_unknown_input_gives_no_figure():
    assert metrics.throughput_mbps(128, None, 100) is None
    assert metrics.throughput_mbps(128, 12, None) is None
    assert metrics.throughput_per_area(100, 0) is None
    assert metrics.latency_ns(12, None) is None


@given(st.integers(1, 5000), st.sampled_from([1, 2, 3, 4, 6]), st.integers(0, 1000))
def test_a_line_is_recovered_even_with_a_fractional_slope(numerator, period, fixed):
    slope = Fraction(numerator, period)
    line = cycles.fit({n: math.ceil(slope * n) + fixed for n in cycles.BLOCK_COUNTS})
    assert line[0] == slope
    assert fixed <= line[1] < fixed + 1


@given(st.integers(1, 500), st.sampled_from(cycles.BLOCK_COUNTS[1:]), st.integers(1, 9))
def test_one_count_off_the_line_gives_no_slope(slope, odd_one, by):
    assert cycles.fit({n: slope * n + by * (n == odd_one) for n in cycles.BLOCK_COUNTS}) is None


@given(st.integers(1, 300), st.integers(2, 400))
def test_a_timing_message_ends_inside_its_last_block(blocks, block_bytes):
    whole_blocks, rest = divmod(cycles.message_bytes(blocks, 8 * block_bytes), block_bytes)
    assert (whole_blocks, rest) == (blocks - 1, block_bytes // 2)
