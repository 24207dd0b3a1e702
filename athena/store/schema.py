"""The tables as they are now. A change here needs a migration, and a test holds the two equal."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

REVISION = "0002"

# Named constraints can be altered later, even on SQLite.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

results = Table(
    "results",
    metadata,
    Column("id", Text, primary_key=True),
    Column("core_id", Text),
    Column("design", Text, nullable=False),
    Column("variant", Text, nullable=False),
    Column("algorithm", Text, nullable=False),
    Column("interface", Text),
    Column("method", Text, nullable=False),
    Column("properties", JSON, nullable=False),
    # Copied out of `properties`, because rankings group by them.
    Column("key_bits", Integer),
    Column("digest_bits", Integer),
    Column("parameters", JSON, nullable=False),
    Column("target", Text, nullable=False),
    Column("device", Text),
    Column("speed_grade", Text),
    Column("status", Text, nullable=False),
    Column("stage", Text),
    Column("requested_stage", Text),
    Column("failed_stage", Text),
    Column("message", Text),
    Column("warnings", JSON, nullable=False),
    Column("unranked_reason", Text),
    Column("empty_reasons", JSON, nullable=False),
    Column("fmax_mhz", Double),
    Column("area", Double),
    Column("area_unit", Text),
    Column("luts", Integer),
    Column("ffs", Integer),
    Column("slices", Integer),
    Column("brams", Double),
    Column("dsps", Double),
    Column("power_mw", Double),
    Column("energy_pj_per_bit", Double),
    Column("operation", Text),
    Column("block_bits", Integer),
    Column("cycles_per_block", Double),
    Column("core_cycles_per_block", Double),
    Column("overhead_cycles", Double),
    Column("cycles_source", Text),
    Column("throughput_mbps", Double),
    Column("throughput_per_area", Double),
    Column("latency_ns", Double),
    Column("verified", Boolean, nullable=False),
    Column("verified_by", Text),
    Column("origin", Text, nullable=False),
    Column("method_version", Integer),
    Column("options", JSON, nullable=False),
    Column("seed", Integer),
    Column("tools", JSON, nullable=False),
    Column("cpu_seconds", Double),
    Column("run_dir", Text),
    Column("created_at", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Index(None, "target", "algorithm"),
    Index(None, "design", "variant"),
    Index(None, "created_at"),
)

measurements = Table(
    "measurements",
    metadata,
    Column("result_id", Text, ForeignKey("results.id", ondelete="CASCADE"), primary_key=True),
    # Any part of a row's natural key, which follows, may be null. Row 0 is the headline.
    Column("position", Integer, primary_key=True),
    Column("operation", Text),
    Column("message_bytes", Integer),
    Column("corner", Text),
    Column("power_case", Text),
    Column("block_bits", Integer),
    Column("cycles_per_block", Double),
    Column("core_cycles_per_block", Double),
    Column("overhead_cycles", Double),
    Column("message_cycles", Double),
    Column("cycles_source", Text),
    Column("frequency_mhz", Double),
    Column("throughput_mbps", Double),
    Column("throughput_per_area", Double),
    Column("latency_ns", Double),
    Column("power_mw", Double),
    Column("energy_pj_per_bit", Double),
)

verifications = Table(
    "verifications",
    metadata,
    Column("id", Text, primary_key=True),
    Column("core_id", Text, nullable=False, index=True),
    Column("design", Text, nullable=False),
    Column("variant", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("level", Text, nullable=False),
    Column("target", Text),
    Column("status", Text, nullable=False),
    Column("message", Text),
    Column("refuted_netlist", Text),
    Column("vectors_passed", Integer),
    Column("files", JSON, nullable=False),
    Column("block_bits", Integer),
    Column("digest_bits", Integer),
    Column("cycles_per_block", Double),
    Column("core_cycles_per_block", Double),
    Column("overhead_cycles", Double),
    Column("warnings", JSON, nullable=False),
    Column("tools", JSON, nullable=False),
    Column("created_at", Text, nullable=False),
)

blobs = Table(
    "blobs",
    metadata,
    Column("digest", Text, primary_key=True),  # SHA-256 of the content
    Column("zlib_content", LargeBinary, nullable=False),
)

inputs = Table(
    "inputs",
    metadata,
    Column("result_id", Text, ForeignKey("results.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("digest", Text, ForeignKey("blobs.digest"), nullable=False),
)

searches = Table(
    "searches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("design", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("strategy", Text, nullable=False),
    Column("seed", Integer, nullable=False),
    Column("goal", JSON, nullable=False),
    Column("space", JSON, nullable=False),
    Column("wall_seconds", Double, nullable=False),
    Column("winner_id", Text, ForeignKey("results.id", ondelete="SET NULL")),
    Column("created_at", Text, nullable=False),
)

# A result may belong to several searches, and may have been pruned in one and routed in another.
trials = Table(
    "trials",
    metadata,
    Column("search_id", Text, ForeignKey("searches.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("result_id", Text, ForeignKey("results.id", ondelete="CASCADE"), nullable=False),
    Column("status", Text, nullable=False),
    Column("cpu_seconds", Double, nullable=False),
    Column("record", JSON, nullable=False),
    Index(None, "result_id"),
)
