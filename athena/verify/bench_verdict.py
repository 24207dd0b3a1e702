"""Judges a testbench by what it prints, since its exit status says little."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from athena.flow.diagnostics import place_in_sources
from athena.flow.stage import Reading
from athena.model.core import Core
from athena.model.descriptor import Testbench

_PLACE = r"(?P<file>[\w./-]+):(?P<line>\d+)"
_FORMS = (
    re.compile(
        rf"{_PLACE}:\d+:@\w+:\((?P<kind>assertion|report) (?P<severity>\w+)\): ?(?P<text>.*)"
    ),
    re.compile(
        rf"(?:\[\d+\] )?[%-](?P<severity>Info|Warning|Error|Fatal): {_PLACE}: "
        r"(?P<kind>Assertion failed in )?(?:athena_top\S* ?)?(?P<text>.*)"
    ),
)
_BAD_WORDS = re.compile(
    r"(?i)(?<![a-z0-9/])(fail(s|ed|ures?)?|err|errors?|mismatch(es|ed)?|fatal|incorrect|wrong"
    r"|timeout|timed out|unexpected|(not|n't) (ok|equal|correct|success|pass|match|complete)\w*)"
    r"(?![a-z0-9/]|\w*\.[a-z])"
)
# Counts of nothing. They are kept narrow: "test 0 failed" and "FAIL: 0" are failures.
_FAULTS = r"(errors|failures|mismatches|(error|failure)\(s\)|mismatch\(es\))"
_NO_FAULTS = re.compile(
    rf"(?i)\b(0+|no|zero|without)\s+{_FAULTS}(?!\s*[:=]\s*\d)|\b(no|without)\s+(error|failure)\b"
    rf"|\b({_FAULTS}( found| detected)?|(err|error|fail|failure)[ _](count|cnt))"
    r"\s*[:=]\s*0+(?![\w']|\.\d)"
)
_PASSED_COUNT = re.compile(r"(?i)\d\s+(\w+\s+)?passed\b|\bpass(ed)?\s*[:=]\s*\d")
_NONE_FAILED = re.compile(
    r"(?i)[,;]\s*0+\s+(\w+\s+)?failed\b|\bfail(ed)?\s*[:=]\s*0+(?![\w']|\.\d)"
)
_BROKEN_RUN = re.compile(r"stopped .*by --stop-delta|\$readmem file not found|ghdl\S*:error: ")
# GHDL's remarks on the source, and a line that is shorter than the string that it is read into,
# after which vendor simulators carry on.
_HARMLESS = re.compile(r"^\S+:\d+:\d+:warning: |textio-body\.vhdl:.*: (character|string) read fail")
_STOP = "Verilog $stop"


@dataclass(frozen=True)
class Line:
    text: str
    place: str | None = None
    severity: str = "note"
    is_assertion: bool = False

    @property
    def ends_the_run(self) -> bool:
        return self.severity in ("failure", "fatal") or self.text == _STOP


@dataclass(frozen=True)
class BenchWatch:
    """Stops a bench at its first failure."""

    core: Core
    rules: Testbench

    @property
    def identity(self) -> object:
        return [self.rules.pass_pattern, self.rules.fail_pattern, self.rules.ignore_pattern]

    def reader(self) -> Callable[[str], Reading]:
        has_passed = False

        def read(printed: str) -> Reading:
            nonlocal has_passed
            if _HARMLESS.search(printed):
                return Reading()
            line = self._parse(printed)
            if not self._is_failure(line, printed, has_passed):
                has_passed |= self.announces_success(line)
                return Reading(is_last=line.ends_the_run)
            quote = f'"{line.text.strip()[:300] or line.severity}"' + f" at {line.place}" * bool(
                line.place
            )
            return Reading(verdict=f"the testbench reports {quote}.{self._advice(line)}")

        return read

    def lines_that_count(self, log: str) -> list[Line]:
        lines = []
        for printed in log.split("\n"):
            if not _HARMLESS.search(printed):
                lines.append(self._parse(printed))
                if lines[-1].ends_the_run:
                    break
        return lines

    def _parse(self, printed: str) -> Line:
        # Text that a bench wrote without a line end may stand before a report.
        if not (form := next(filter(None, (form.search(printed) for form in _FORMS)), None)):
            return Line(printed)
        files = (f.name for f in self.core.files if f.name.rpartition("/")[2] == form["file"])
        place = place_in_sources(self.core, next(files, form["file"]), int(form["line"]))
        text = f"{printed[: form.start()]}{form['text']}"
        return Line(text, place, form["severity"].lower(), form["kind"] not in (None, "report"))

    def announces_success(self, line: Line) -> bool:
        pattern = self.rules.pass_pattern
        if not pattern or line.severity not in ("error", "failure", "fatal"):
            return _matches(pattern, line.text)
        # Such a line is a failure unless it begins with the pattern: BYPASS is not PASS.
        match = re.search(pattern, line.text[:10_000])
        return bool(match and not re.search(r"\w", line.text[: match.start()]))

    def _is_failure(self, line: Line, printed: str, has_passed: bool) -> bool:
        rules = self.rules
        if _matches(rules.fail_pattern, line.text) or _BROKEN_RUN.search(printed):
            return True
        if line.text == _STOP:
            return not has_passed
        if _matches(rules.ignore_pattern, line.text) and not line.ends_the_run:
            return False
        if not rules.fail_pattern and has_bad_words(line.text):
            return True
        if self.announces_success(line):
            return False
        # With both patterns the user has said how this bench speaks, so its reports may shout.
        may_shout = rules.pass_pattern and rules.fail_pattern and not line.is_assertion
        return line.ends_the_run or (line.severity == "error" and not may_shout)

    def _advice(self, line: Line) -> str:
        if _matches(self.rules.fail_pattern, line.text) or _BROKEN_RUN.search(line.text):
            return ""
        return (
            " If that is no failure, tell Athena with the testbench's 'pass' and 'fail' patterns."
        )


def _matches(pattern: str | None, text: str) -> bool:
    return bool(pattern and re.search(pattern, text[:10_000]))


def has_bad_words(text: str) -> bool:
    if _PASSED_COUNT.search(text):
        text = _NONE_FAILED.sub(" ", text)
    return bool(_BAD_WORDS.search(_NO_FAULTS.sub(" ", text)))
