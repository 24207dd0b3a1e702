"""Splits a Quartus report into its titled tables, which Quartus calls panels."""

import re
from dataclasses import dataclass

from athena.reports.report import Source


@dataclass(frozen=True)
class Row:
    offset: int
    cells: list[str]

    @property
    def value(self) -> str:
        return "".join(self.cells[1:2])


Panel = list[Row]


def panels(source: Source, title: str) -> dict[str, Panel]:
    """The panels whose titles match a pattern. Only those are split: a report can be huge."""
    found: dict[str, Panel] = {}
    pattern = rf"^\+-+\+ *\n; (?P<title>{title}) *; *\n(?P<body>(?:[+;].*\n)*)"
    for panel in re.finditer(pattern, source.text, re.M):
        rows = [
            Row(panel.start("body") + line.start(), [c.strip() for c in line[1].split(";")])
            for line in re.finditer(r"^;(.*); *$", panel["body"], re.M)
        ]
        found.setdefault(panel["title"].strip(), rows)
    return found


def by_label(source: Source, title: str) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for panel in panels(source, title).values():
        for row in panel:
            rows.setdefault(" ".join(row.cells[0].split()), row)
    return rows


def summary_lines(source: Source) -> dict[str, Row]:
    """A .summary file holds one panel, as lines of 'label : value'."""
    lines = re.finditer(r"^ *(\S.*?) : (.*?) *$", source.text, re.M)
    return {line[1]: Row(line.start(), [line[1], line[2]]) for line in lines}
