"""What the tools found about one job, as far as they got."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from athena.campaign.jobs import Job
from athena.flow.checks import Doubt
from athena.flow.elaborate import Elaboration
from athena.flow.fpga.layout import Layout
from athena.flow.fpga.synthesis import Synthesis
from athena.flow.stage import StageRun
from athena.model.errors import AthenaError, Pruned, StageTimeout
from athena.model.result import Status, Verification
from athena.model.target import Device
from athena.verify.hash_check import HashCheck


@dataclass
class Evidence:
    job: Job
    runs: list[StageRun]
    rtl: Elaboration | None = None
    check: HashCheck | None = None
    verifications: list[Verification] = field(default_factory=list)
    synthesis: Synthesis | None = None
    modules: list[dict[str, Any]] | None = None
    device: Device | None = None
    layout: Layout | None = None
    missing_router: str | None = None
    warnings: list[str] = field(default_factory=list)
    completed: str | None = None
    attempting: str = "elaborate"
    error: AthenaError | None = None

    @property
    def doubts(self) -> list[Doubt]:
        if self.rtl is None:
            return []
        is_latched = self.synthesis is None or self.synthesis.keeps_latches
        found = (self.rtl.findings.undriven, self.rtl.findings.latched if is_latched else None)
        return [doubt for doubt in found if doubt]


def status_after(error: AthenaError | None) -> Status:
    if isinstance(error, Pruned):
        return "pruned"
    return "ok" if error is None else "timeout" if isinstance(error, StageTimeout) else "failed"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
