"""The pinned GHDL: version 6, with the Synopsys packages added."""

import shutil
import threading
from pathlib import Path

from athena.toolchain.debian import DebianPin
from athena.toolchain.pin import Pin
from athena.toolchain.process import Limits, capture

_LIBRARIES = "usr/lib/ghdl/mcode/vhdl"
_ARITHMETIC = ("std_logic_arith", "std_logic_unsigned", "std_logic_signed")
_SYNOPSYS_FILES = {
    "93": (*_ARITHMETIC, "std_logic_misc", "std_logic_misc-body", "std_logic_textio"),
    "08": (*_ARITHMETIC, "v08/std_logic_misc", "v08/std_logic_misc-body"),
}
# Debian's GHDL 6 leaves these packages out, and most older VHDL needs them.
_SYNOPSYS = DebianPin("ghdl-synopsys", "5.0.1", "trixie", ("ghdl-common",), program="")


class _GhdlPin(DebianPin):
    @property
    def identity(self) -> object:
        return [super().identity, _SYNOPSYS.identity]

    def unpack(self, scratch: Path, cancel: threading.Event | None) -> Path:
        root = super().unpack(scratch / "ghdl", cancel)
        sources = _SYNOPSYS.unpack(scratch / "synopsys", cancel) / "usr/lib/ghdl/src/synopsys"
        shutil.copytree(sources, root / _LIBRARIES / "src/synopsys", dirs_exist_ok=True)
        ghdl = [part.replace(str(self.folder), str(root)) for part in self.command]
        for standard, names in _SYNOPSYS_FILES.items():
            # Analysed from within the library, which then records paths that survive a move.
            command = [
                *("env", f"--chdir={root / _LIBRARIES / 'ieee' / f'v{standard}'}", *ghdl),
                *("-a", f"--std={standard}", "-fsynopsys", "-frelaxed", "--work=ieee"),
                *(f"../../src/synopsys/{name}.vhdl" for name in names),
            ]
            outcome, printed = capture(command, Limits(seconds=300))
            if not outcome.succeeded:
                raise self.unavailable(printed.strip(), "Try again")
        return root


_GHDL = _GhdlPin(
    name="ghdl",
    release="6.0.0",
    suite="forky",
    # The program also loads libgnat, which its package does not mention.
    packages=("ghdl-mcode", "ghdl-common", "libgnat-14"),
    program="usr/bin/ghdl-mcode",
    places=(("GHDL_PREFIX", _LIBRARIES),),
)


def ghdl_tool(name: str) -> tuple[tuple[Pin, ...], tuple[str, ...]] | None:
    return ((_GHDL,), _GHDL.command) if name == _GHDL.name else None
