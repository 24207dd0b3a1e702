"""Gives a VHDL case statement its own selector back.

GHDL decodes each choice into a wire, and selects on those. Yosys then cannot see that a table is
a ROM, or that the choices are complete: the usual `when others => null` would become a latch.
"""

import re

NET = r"(?:\\\S+ |[\w']+)"
_COMPARISON = re.compile(rf"assign ({NET}) = ({NET}) == (\d+'b[01]+);")
_EITHER = re.compile(rf"assign ({NET}) = ({NET}) \| ({NET});")
_CONCATENATION = re.compile(rf"assign ({NET}) = \{{(.*)\}};")
_CASE = re.compile(
    rf"    case \(({NET})\)\n((?:      \d+'b[01]+: .*\n)+)      default: ({NET}) = (.*);\n"
)


def with_plain_cases(module: str) -> str:
    comparisons = {net: (selector, value) for net, selector, value in _COMPARISON.findall(module)}
    eithers = {net: sides for net, *sides in _EITHER.findall(module)}
    concatenations = {net: parts.split(", ") for net, parts in _CONCATENATION.findall(module)}

    def choices_of(wire: str) -> list[tuple[str, str] | None]:
        pending = [wire]
        found: list[tuple[str, str] | None] = []
        while pending:
            if (net := pending.pop()) in eithers and len(found) + len(pending) < 2**16:
                pending += eithers[net]
            else:
                found.append(comparisons.get(net))
        return found

    def rewrite(case: re.Match[str]) -> str:
        decoded, arms, result, default = case.groups()
        wires, lines = concatenations.get(decoded, [decoded]), arms.splitlines()
        choices = [choices_of(wire) for wire in wires]
        known = [choice for arm in choices for choice in arm if choice]
        is_plain = len(known) == sum(map(len, choices)) and len(wires) == len(lines)
        if not is_plain or len({selector for selector, _ in known}) != 1:
            return case[0]
        selector, first = known[0]
        # The arms are printed in the order of the wires.
        text = f"    case ({selector})\n"
        for arm, line in zip(choices, lines, strict=True):
            values = ", ".join(choice[1] for choice in arm if choice)
            text += f"      {values}:{line.partition(':')[2]}\n"
        is_complete = len(set(known)) == 2 ** len(first.partition("'b")[2])
        otherwise = "'bx" if is_complete else default
        return f"{text}      default: {result} = {otherwise};\n"

    return _CASE.sub(rewrite, module)
