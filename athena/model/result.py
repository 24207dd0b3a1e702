"""What a run produces. docs/results.md describes each field."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from athena.model.metrics import METHOD_VERSION

Status = Literal["ok", "failed", "timeout", "pruned"]
Level = Literal["rtl", "translated", "netlist"]
STAGES = ("verify", "synth", "place", "route")


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """The speed and power of one operation, at one message length, corner and power case."""

    operation: str | None = None
    message_bytes: int | None = None  # None: long messages
    corner: str | None = None
    power_case: str | None = None
    block_bits: int | None = None
    cycles_per_block: float | None = None
    core_cycles_per_block: float | None = None
    overhead_cycles: float | None = None
    message_cycles: float | None = None
    cycles_source: str | None = None
    frequency_mhz: float | None = None
    throughput_mbps: float | None = None
    throughput_per_area: float | None = None
    latency_ns: float | None = None
    power_mw: float | None = None
    energy_pj_per_bit: float | None = None


@dataclass(frozen=True, kw_only=True)
class Verification:
    """One check of a core. It stands apart from results, and may back several of them."""

    id: str
    core_id: str
    design: str
    variant: str
    kind: Literal["vectors", "testbench", "equivalence"]
    level: Level
    target: str | None = None
    status: Status
    message: str | None = None
    refuted_netlist: str | None = None  # the hash of a netlist that gave a wrong answer
    vectors_passed: int | None = None
    files: dict[str, str] = field(default_factory=dict)  # name -> SHA-256 of content
    block_bits: int | None = None
    digest_bits: int | None = None
    cycles_per_block: float | None = None
    core_cycles_per_block: float | None = None
    overhead_cycles: float | None = None
    warnings: list[str] = field(default_factory=list)
    tools: dict[str, str] = field(default_factory=dict)
    created_at: str

    @property
    def verified(self) -> bool:
        """Equivalence says that a netlist is its RTL, and not that the RTL is right."""
        return self.status == "ok" and (self.kind == "testbench" or bool(self.vectors_passed))


@dataclass(frozen=True, kw_only=True)
class Result:
    id: str
    core_id: str | None = None
    design: str
    variant: str
    algorithm: str
    interface: str | None = None
    method: str = "rtl"
    properties: dict[str, Any] = field(default_factory=dict)
    parameters: dict[str, Any] = field(default_factory=dict)
    target: str
    device: str | None = None
    speed_grade: str | None = None

    status: Status
    stage: str | None = None
    requested_stage: str | None = None
    failed_stage: str | None = None
    message: str | None = None
    warnings: list[str] = field(default_factory=list)
    unranked_reason: str | None = None
    empty_reasons: dict[str, str] = field(default_factory=dict)

    fmax_mhz: float | None = None
    area: float | None = None
    area_unit: str | None = None
    luts: int | None = None
    ffs: int | None = None
    slices: int | None = None
    brams: float | None = None
    dsps: float | None = None
    power_mw: float | None = None
    energy_pj_per_bit: float | None = None

    operation: str | None = None
    block_bits: int | None = None
    cycles_per_block: float | None = None
    core_cycles_per_block: float | None = None
    overhead_cycles: float | None = None
    cycles_source: str | None = None
    throughput_mbps: float | None = None
    throughput_per_area: float | None = None
    latency_ns: float | None = None

    verified: bool = False
    verified_by: str | None = None
    origin: str = "measured"
    method_version: int | None = METHOD_VERSION
    options: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    tools: dict[str, str] = field(default_factory=dict)
    cpu_seconds: float | None = None
    run_dir: str | None = None
    created_at: str

    measurements: tuple[Measurement, ...] = ()
    verifications: tuple[Verification, ...] = ()
    details: dict[str, Any] = field(default_factory=dict)

    def flat(self) -> dict[str, Any]:
        """The result as one row of a table."""
        return {name: getattr(self, name) for name in FLAT_FIELDS}

    def whole(self) -> dict[str, Any]:
        return asdict(self)


FLAT_FIELDS = tuple(
    f.name for f in fields(Result) if f.name not in ("measurements", "verifications", "details")
)
