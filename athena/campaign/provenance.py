"""What a result was made from: its id, and the files that reproduce it."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

from athena.campaign.jobs import Job
from athena.flow import reader, sums
from athena.flow.fpga import layout, modules, synthesis
from athena.flow.templates import template_sources
from athena.flow.vhdl import translate
from athena.model.digest import digest_bytes, short_id
from athena.model.errors import InputError
from athena.model.metrics import METHOD_VERSION
from athena.model.result import Result
from athena.model.target import Device
from athena.model.values import UNKNOWN
from athena.toolchain.tools import find_tool

PROSE = {"title", "area_note", "timing_note"}


def result_id(job: Job, device: Device | None) -> str:
    target = job.choice.target
    # The limit only chooses the device, and the device is part of the id already.
    options = job.options.model_dump(exclude={"max_utilization"} if device else set())
    tools = ["yosys", target.router] if target.router and job.goes_to("place") else ["yosys"]
    tools += ["ghdl"] if job.core.hdl.vhdl else []
    return short_id(
        {
            "core": job.core.id,
            "target": target.model_dump(exclude=PROSE | {"devices", "options"}),
            "device": device.model_dump(exclude={"aliases", "automatic"}) if device else None,
            "options": options,
            "seed": job.seed,
            "stage": job.stage,
            "templates": {name: digest_bytes(text) for name, text in _templates(job).items()},
            "tools": {name: find_tool(name).version for name in tools},
            "trees": sums.VERSION if job.options.synth.adders == "tree" else None,
            "method_version": METHOD_VERSION,
        }
    )


def input_files(job: Job) -> dict[str, bytes]:
    """A folder that repeats the run, as ATHENA_PATH and as the home of its design.yaml."""
    vectors = {
        f"vectors/{index}/{PurePath(file.name).name}": file.text.encode()
        for index, file in enumerate(job.vectors)
    }
    # What is not stated was given as unknown, or is measured.
    descriptor: dict[str, Any] = {
        "block_bits": UNKNOWN,
        "cycles_per_block": UNKNOWN,
    } | job.core.definition
    if (bench := job.core.testbench) and (rules := job.core.descriptor.testbench):
        stated = rules.model_dump(
            mode="json", by_alias=True, exclude_defaults=True, exclude={"paths"}
        )
        descriptor["testbench"] = stated | {
            "sources": bench.listing,
            "top": bench.top,
            "parameters": dict(bench.parameters),
            "data_files": [file.name for file in bench.data],
        }
    descriptor |= {
        "vectors": list(vectors),
        "options": job.options.model_dump(),
    }
    descriptor["variants"] = {descriptor.pop("variant"): {}}
    target = job.choice.target
    return {
        **{file.name: file.content for file in job.core.files},
        **vectors,
        **{f"flows/{name}": text for name, text in _templates(job).items()},
        f"configs/targets/{target.name}.yaml": _as_yaml(target.model_dump(mode="json")),
        "design.yaml": _as_yaml(descriptor),
    }


def _templates(job: Job) -> dict[str, bytes]:
    target = job.choice.target
    names = [
        *reader.TEMPLATES,
        *(translate.TEMPLATES if job.core.hdl.vhdl else ()),
        *modules.TEMPLATES,
        *synthesis.TEMPLATES,
        *(sums.TEMPLATES if job.options.synth.adders == "tree" else ()),
        f"fpga/mappings/{job.options.synth.mapping}.j2",
        *layout.TEMPLATES,
        target.synthesis_template,
    ]
    optional = [target.pins_template, target.wrappers_template]
    return template_sources([*names, *filter(None, optional)])


def _as_yaml(data: dict[str, Any]) -> bytes:
    return json.dumps(data, indent=1, ensure_ascii=False).encode()  # JSON is YAML


def write_inputs(result: Result, files: Mapping[str, bytes], folder: Path) -> str:
    """Unpacks a result's stored inputs, and gives the command that runs them again."""
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder}: this folder is not empty. Name a new one.")
    for name, content in files.items():
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"result {result.id} names a file outside its folder: {name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    if result.origin == "imported":
        return _import_command(result, folder.absolute())
    command = [
        "athena",
        "run",
        str(folder.absolute() / "design.yaml"),
        f"--variant={result.variant}",
    ]
    command += [
        "--target",
        target_of(result),
        "--stage",
        str(result.requested_stage),
        "--seed",
        str(result.seed),
    ]
    return f"ATHENA_PATH={shlex.quote(str(folder.absolute()))} {shlex.join(command)}"


def target_of(result: Result) -> str:
    return f"{result.target}:{result.device}" if result.device else result.target


def _import_command(result: Result, folder: Path) -> str:
    command = ["athena", "import", str(folder / "reports"), f"--design={folder / 'design.yaml'}"]
    command.append(f"--variant={result.variant}")
    if clock := result.details.get("clock"):
        command.append(f"--clock={clock}")
    return shlex.join(command)
