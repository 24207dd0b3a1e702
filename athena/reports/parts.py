"""Turns part numbers into targets. A target is one product line, since results rank by it."""

import re

from athena.reports.report import Part

# The first match wins. Each pattern follows the two letters of the grade: xc, xa or xq.
_XILINX_LINES = (
    (r"7a", "xc7"),  # the open flow's xc7 is Artix-7
    (r"7s", "spartan7"),
    (r"7k", "kintex7"),
    (r"7v", "virtex7"),
    (r"7z0[012]", "zynq7-artix"),  # the small Zynqs have the slower fabric
    (r"7z", "zynq7-kintex"),
    (r"su\d+p", "spartanuplus"),
    (r"au\d+p", "artixuplus"),
    (r"ku\d\d?p", "kintexuplus"),
    (r"ku", "kintexu"),
    (r"zu|k2[46]|u(25|30)(?!\d)", "zynquplus"),
    (r"vu\d\d?p|u\d", "virtexuplus"),
    (r"vu", "virtexu"),
    (r"v[cehmp]\d", "versal"),
)


def xilinx_part(device: str, speed_file: str) -> Part:
    """One chip is 7a35tcpg236-1, xc7a35tcpg236-1 or 7a35t-cpg236, by report and version."""
    name, *after = re.split(r"-(?=\d)", device.lower())
    name = name.replace("-", "")
    name = name if name.startswith("x") else f"xc{name}"
    lines = (
        target for pattern, target in _XILINX_LINES if re.match(f"x[a-z]r?(?:{pattern})", name)
    )
    # A line that is not listed keeps to itself, under the letters that begin its parts.
    target = next(lines, re.sub(r"(?<=[a-z]{3})\d.*", "", name))
    if name[2:3] != "7":
        name = re.sub(r"(\d[a-z]*)([a-z]{4}\d{3,4})$", r"\1-\2", name)
    grade = re.match(r"-?(\d[a-zA-Z]*)", speed_file or "".join(after))
    return Part(target, name, grade[1].upper() if grade else None)


def intel_part(family: str, device: str | None) -> Part:
    target = re.sub(r"[^a-z0-9]", "", family.lower())
    if not device or device.upper().startswith("AUTO"):
        return Part(target, None, None)
    # The grade follows the package and the temperature letter: 5CEBA4F23C7, 10AX066N3F40E2SG.
    grade = re.fullmatch(r".*\d[A-Z]?[ACEIM](\d)(?:[A-Z]+\d?)?", device.upper())
    return Part(target, device.upper(), grade[1] if grade else None)
