"""How much a search may spend."""

import re
from dataclasses import dataclass
from math import inf
from typing import Literal

from athena.model.errors import InputError

DEFAULT_BUDGET = "40"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_UNIT = "s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?"
_PART = rf"(\d{{1,9}}(?:[.,]\d{{1,2}})?|\.\d+)({_UNIT})"


@dataclass(frozen=True)
class Budget:
    amount: float
    unit: Literal["runs", "seconds", "CPU seconds"]

    @staticmethod
    def read(given: str | int) -> "Budget":
        """40, '40 runs', '90s', '1h30m' or 'cpu:2h'."""
        text = re.sub(r"\s", "", str(given).lower())
        if match := re.fullmatch(r"([0-9]{1,9})(runs?|trials?)?", text):
            budget = Budget(int(match[1]), "runs")
        elif match := re.fullmatch(rf"(cpu:)?(?:{_PART})+", text):
            parts = re.findall(_PART, text)
            seconds = sum(float(n.replace(",", ".")) * _SECONDS[unit[0]] for n, unit in parts)
            budget = Budget(seconds, "CPU seconds" if match[1] else "seconds")
        else:
            budget = Budget(0, "runs")
        if not 0 < budget.amount < inf:
            raise InputError(
                f"--budget {given}: give a number of runs above zero (40), a time (90s, 10m, 2h) "
                "or a CPU time (cpu:2h)."
            )
        return budget

    def spent(self, runs: int, wall_seconds: float, cpu_seconds: float) -> float:
        return {"runs": runs, "seconds": wall_seconds, "CPU seconds": cpu_seconds}[self.unit]

    def describe(self, spent: float) -> str:
        return f"{spent:,.0f} of {self.amount:,.10g} {self.unit}"
