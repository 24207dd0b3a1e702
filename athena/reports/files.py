"""Finds reports, and tells their kind by their content."""

import os
from contextlib import suppress
from pathlib import Path

from athena.locations import shown
from athena.model.errors import InputError, suggest
from athena.reports import quartus, vivado
from athena.reports.report import NotAReport, Report, Source
from athena.textfile import read_text

_SUFFIXES = (".rpt", ".summary", ".txt")  # a project folder also holds gigabytes of other files
_HEADER_CHARACTERS = 2000
_WANTED = (
    "Give Vivado's report_utilization and report_timing_summary, "
    "or Quartus's .fit.rpt and .sta.rpt."
)


def read_report(path: Path) -> Report:
    if not path.exists():
        nearby = [shown(file) for file in sorted(path.parent.glob("*")) if file.suffix in _SUFFIXES]
        mend = suggest(shown(path), nearby, "reports in that folder")
        raise InputError(f"{shown(path)}: no such file. {mend}")
    try:
        text = read_text(path)
    except InputError as error:
        if not os.access(path, os.R_OK):
            raise
        raise NotAReport(f"{shown(path)}: this is not a text file. {_WANTED}") from error
    start = text[:_HEADER_CHARACTERS]
    if vivado.recognizes(start):
        return vivado.read(Source(path, text))
    if quartus.recognizes(start):
        return quartus.read(Source(path, text))
    cause = (
        "this does not begin as a Vivado or Quartus report does" if text else "the file is empty"
    )
    raise NotAReport(f"{shown(path)}:1: {cause}. {_WANTED}")


def read_folder(folder: Path) -> list[Report]:
    """Every report in or below a folder. A damaged one is an error: it may be the one wanted."""
    reports = []
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names)):
            if path.suffix.lower() in _SUFFIXES and path.is_file():
                with suppress(NotAReport):
                    reports.append(read_report(path))
    if not reports:
        raise InputError(f"{shown(folder)}: this folder holds no report to import. {_WANTED}")
    return reports
