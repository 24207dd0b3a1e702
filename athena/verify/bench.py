"""Runs the user's own testbench."""

import re
from dataclasses import replace

from athena import verilog_text, vhdl_text
from athena.flow.elaborate import Elaboration
from athena.flow.runner import StageRunner, explain
from athena.flow.stage import OwnLimit, Stage
from athena.flow.vhdl.ghdl import find_entity
from athena.locations import shown
from athena.model.core import Core, Hdl, InputFile
from athena.model.errors import RunFailure, WrongAnswer
from athena.model.target import Target
from athena.verify.bench_verdict import BenchWatch
from athena.verify.bench_vhdl import vhdl_bench_stage
from athena.verify.enclosure import enclose
from athena.verify.outline import instance_of
from athena.verify.subject import Subject
from athena.verify.verilator import build_simulator

_OPENS_TO_READ = re.compile(r'(?m)^(?:(?!//).)*\$fopen\s*\(\s*"([^"]+)"\s*,\s*"rb?"')
_MISSING_FILE = re.compile(r'cannot open file "(.*)"')
_FINISHED = re.compile(r"(?m)Verilog \$finish|^simulation (finished|stopped) @")
_MEND_PATH = "Point the testbench's 'paths' or 'parameters' at it, or list it in 'data_files'."


def is_vhdl_bench(bench: Hdl) -> bool:
    return find_entity(bench.top, bench.vhdl) is not None


def run_vhdl_bench(core: Core, bench: Hdl, stages: StageRunner) -> list[str]:
    return _judge(core, vhdl_bench_stage(core, bench, stages), stages)


def run_verilog_bench(
    core: Core, bench: Hdl, rtl: Elaboration, inner: Subject, target: Target, stages: StageRunner
) -> list[str]:
    _check_inputs_exist(core, bench)
    subject = enclose(core, "testbench", bench, rtl, inner, target, stages).subject
    simulator = build_simulator(core, subject, "bench", instance_of(subject), stages)
    stage = Stage(
        name=f"{subject.stage_prefix}-bench-simulate",
        title=f"running the testbench on the {subject.noun}",
        script="./simulator",
        tools={},
        files={**subject.data, "simulator": simulator},
        outputs=(),
    )
    return _judge(core, stage, stages)


def _judge(core: Core, stage: Stage, stages: StageRunner) -> list[str]:
    """Raises unless the bench passes. Gives warnings about what its passing is worth."""
    rules = core.descriptor.testbench
    assert rules is not None
    watch = BenchWatch(core, rules)
    advice = "A bench that never ends has failed. If it needs longer, raise its 'timeout'."
    run = stages.attempt(replace(stage, watch=watch, own_limit=OwnLimit(rules.timeout, advice)))
    log = run.log
    see = f"See {shown(run.folder / 'log')}"
    if missing := _MISSING_FILE.search(log):
        raise _not_found(core, missing[1])
    if run.verdict:
        raise WrongAnswer(f"{run.verdict} {see}")
    lines = watch.lines_that_count(log)
    # The watch has let it pass, so this is a bench that ends by stopping the simulator.
    if not run.ok and not (lines and lines[-1].ends_the_run):
        raise RunFailure(f"the testbench failed: {explain(run)}")
    if rules.pass_pattern and not any(map(watch.announces_success, lines)):
        raise RunFailure(
            f"{core.places.of('testbench', 'pass')}: the testbench ended without printing "
            f"'{rules.pass_pattern}'. {see}"
        )
    if rules.pass_pattern or _FINISHED.search(log):
        return []
    if core.testbench and any(map(_can_finish, core.testbench.sources)):
        raise RunFailure(
            f"{core.places.of('testbench')}: the testbench came to a standstill, and never reached "
            f"its finish. If it is meant to end so, give it a 'pass' pattern. {see}"
        )
    return ["the testbench has no 'pass' pattern, so it would also pass if it stopped early."]


def _can_finish(file: InputFile) -> bool:
    if file.is_vhdl:
        return bool(
            re.search(
                r"(?i)(^|[;.]|\b(then|begin))\s*(finish|stop)\s*[(;]",
                vhdl_text.code_only(file.text),
            )
        )
    return "$finish" in verilog_text.code_only(file.text)


def _check_inputs_exist(core: Core, bench: Hdl) -> None:
    """Verilog carries on without a file, and a bench that reads no vectors finds no fault."""
    present = {file.name for file in bench.data}
    for file in bench.sources:
        for name in _OPENS_TO_READ.findall(file.text):
            is_written_first = file.text.count(f'"{name}"') > 1
            if name.removeprefix("./") not in present and not is_written_first:
                raise _not_found(core, name)


def _not_found(core: Core, name: str) -> RunFailure:
    return RunFailure(
        f"{core.places.of('testbench')}: the testbench cannot open '{name}'. {_MEND_PATH}"
    )
