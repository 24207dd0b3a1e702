"""Results with their measurements and inputs, and verifications."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "blobs",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("zlib_content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_blobs")),
    )
    op.create_table(
        "results",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("core_id", sa.Text()),
        sa.Column("design", sa.Text(), nullable=False),
        sa.Column("variant", sa.Text(), nullable=False),
        sa.Column("algorithm", sa.Text(), nullable=False),
        sa.Column("interface", sa.Text()),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("properties", sa.JSON(), nullable=False),
        sa.Column("key_bits", sa.Integer()),
        sa.Column("digest_bits", sa.Integer()),
        sa.Column("parameters", sa.JSON(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("device", sa.Text()),
        sa.Column("speed_grade", sa.Text()),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("stage", sa.Text()),
        sa.Column("requested_stage", sa.Text()),
        sa.Column("failed_stage", sa.Text()),
        sa.Column("message", sa.Text()),
        sa.Column("warnings", sa.JSON(), nullable=False),
        sa.Column("unranked_reason", sa.Text()),
        sa.Column("empty_reasons", sa.JSON(), nullable=False),
        sa.Column("fmax_mhz", sa.Double()),
        sa.Column("area", sa.Double()),
        sa.Column("area_unit", sa.Text()),
        sa.Column("luts", sa.Integer()),
        sa.Column("ffs", sa.Integer()),
        sa.Column("slices", sa.Integer()),
        sa.Column("brams", sa.Double()),
        sa.Column("dsps", sa.Double()),
        sa.Column("power_mw", sa.Double()),
        sa.Column("energy_pj_per_bit", sa.Double()),
        sa.Column("operation", sa.Text()),
        sa.Column("block_bits", sa.Integer()),
        sa.Column("cycles_per_block", sa.Double()),
        sa.Column("core_cycles_per_block", sa.Double()),
        sa.Column("overhead_cycles", sa.Double()),
        sa.Column("cycles_source", sa.Text()),
        sa.Column("throughput_mbps", sa.Double()),
        sa.Column("throughput_per_area", sa.Double()),
        sa.Column("latency_ns", sa.Double()),
        sa.Column("verified", sa.Boolean(), nullable=False),
        sa.Column("verified_by", sa.Text()),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("method_version", sa.Integer()),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("seed", sa.Integer()),
        sa.Column("tools", sa.JSON(), nullable=False),
        sa.Column("cpu_seconds", sa.Double()),
        sa.Column("run_dir", sa.Text()),
        sa.Column("created_at", sa.Text(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_results")),
    )
    op.create_index(op.f("ix_results_created_at"), "results", ["created_at"], unique=False)
    op.create_index(
        op.f("ix_results_design_variant"), "results", ["design", "variant"], unique=False
    )
    op.create_index(
        op.f("ix_results_target_algorithm"), "results", ["target", "algorithm"], unique=False
    )
    op.create_table(
        "verifications",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("core_id", sa.Text(), nullable=False),
        sa.Column("design", sa.Text(), nullable=False),
        sa.Column("variant", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("level", sa.Text(), nullable=False),
        sa.Column("target", sa.Text()),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("message", sa.Text()),
        sa.Column("refuted_netlist", sa.Text()),
        sa.Column("vectors_passed", sa.Integer()),
        sa.Column("files", sa.JSON(), nullable=False),
        sa.Column("block_bits", sa.Integer()),
        sa.Column("digest_bits", sa.Integer()),
        sa.Column("cycles_per_block", sa.Double()),
        sa.Column("core_cycles_per_block", sa.Double()),
        sa.Column("overhead_cycles", sa.Double()),
        sa.Column("warnings", sa.JSON(), nullable=False),
        sa.Column("tools", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_verifications")),
    )
    op.create_index(op.f("ix_verifications_core_id"), "verifications", ["core_id"], unique=False)
    op.create_table(
        "inputs",
        sa.Column("result_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["digest"], ["blobs.digest"], name=op.f("fk_inputs_digest")),
        sa.ForeignKeyConstraint(
            ["result_id"], ["results.id"], name=op.f("fk_inputs_result_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("result_id", "name", name=op.f("pk_inputs")),
    )
    op.create_table(
        "measurements",
        sa.Column("result_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("operation", sa.Text()),
        sa.Column("message_bytes", sa.Integer()),
        sa.Column("corner", sa.Text()),
        sa.Column("power_case", sa.Text()),
        sa.Column("block_bits", sa.Integer()),
        sa.Column("cycles_per_block", sa.Double()),
        sa.Column("core_cycles_per_block", sa.Double()),
        sa.Column("overhead_cycles", sa.Double()),
        sa.Column("message_cycles", sa.Double()),
        sa.Column("cycles_source", sa.Text()),
        sa.Column("frequency_mhz", sa.Double()),
        sa.Column("throughput_mbps", sa.Double()),
        sa.Column("throughput_per_area", sa.Double()),
        sa.Column("latency_ns", sa.Double()),
        sa.Column("power_mw", sa.Double()),
        sa.Column("energy_pj_per_bit", sa.Double()),
        sa.ForeignKeyConstraint(
            ["result_id"],
            ["results.id"],
            name=op.f("fk_measurements_result_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("result_id", "position", name=op.f("pk_measurements")),
    )
