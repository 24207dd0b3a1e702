"""A user's folder, and the command line as they would call it."""

import json
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
DESIGNS = ROOT / "tests" / "designs"
FAMILIES = ["ice40", "ecp5", "nexus", "machxo2", "gowin", "gatemate", "xc7"]
ATHENA = [sys.executable, "-m", "athena"]
COUNTER = """\
module counter #(parameter WIDTH = 8) (input clk, input [WIDTH-1:0] step, output reg [WIDTH-1:0] q);
  always @(posedge clk) q <= q + step;
endmodule
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def toy_digest(message):
    state = 5381
    for byte in message:
        state = (state * 33 & 0xFFFF) ^ byte
    return state.to_bytes(2, "big")


def rsp_text(messages, digest=toy_digest):
    return "".join(
        f"Len = {8 * len(message)}\nMsg = {message.hex() or '00'}\nMD = {digest(message).hex()}\n\n"
        for message in messages
    )


TOY_VECTORS = rsp_text(bytes(range(7, 7 + length)) for length in range(14))


@dataclass
class Finished:
    status: int
    stdout: str
    stderr: str

    @property
    def rows(self):
        return json.loads(self.stdout)


@dataclass
class Project:
    folder: Path

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def copy(self, name):
        """Brings in the files of a folder of tests/designs."""
        shutil.copytree(DESIGNS / name, self.folder, dirs_exist_ok=True)

    def describe(self, top, sources, /, file="design.yaml", **keys):
        """A descriptor with a key a line: name, top, sources, then the rest. None drops a key."""
        defaults = {"block_bits": 8, "cycles_per_block": 1, "targets": ["ice40"]}
        stated = {"name": top, "top": top, "sources": sources} | defaults | keys
        lines = [
            f"{key}: {json.dumps(value, ensure_ascii=False)}\n"
            for key, value in stated.items()
            if value is not None
        ]
        self.write(file, "".join(lines))
        return file

    def module(self, text, source="core.v", top="core", **keys):
        self.write(source, text)
        return self.describe(top, [source], **keys)

    def counter(self, **keys):
        return self.module(COUNTER, "counter.v", "counter", **keys)

    def toy(self, **keys):
        self.copy("toy")
        self.write("toy.rsp", TOY_VECTORS)
        own = {
            "interface": "hash",
            "vectors": "toy.rsp",
            "block_bits": 32,
            "cycles_per_block": None,
        }
        return self.describe("toy_hash", ["toy_hash.v"], **own | keys)

    def athena(self, *arguments, status=0):
        done = subprocess.run(
            [*ATHENA, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return Finished(done.returncode, done.stdout, done.stderr)

    def rows(self, *arguments, status=0):
        return self.athena(*arguments, "--format", "json", status=status).rows

    def row(self, *arguments, status=0):
        (row,) = self.rows(*arguments, status=status)
        return row
