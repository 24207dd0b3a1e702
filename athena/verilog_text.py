"""The little that must be known of Verilog text before a real front end reads it."""

import re
from collections.abc import Callable, Sequence

_COMMENT = r"//[^\n]*|/\*.*?\*/"
_STRING = r'"(?P<text>(?:\\.|[^"\\\n])*)"'
_ESCAPED_NAME = r"\\\S+"
_TOKENS = re.compile(rf"{_COMMENT}|{_ESCAPED_NAME}|(?P<include>`include\s*)?{_STRING}", re.DOTALL)


def code_only(text: str) -> str:
    """The text without comments and strings, with its lines where they were."""
    return _TOKENS.sub(lambda token: (token["include"] or " ") + "\n" * token[0].count("\n"), text)


def replace_strings(text: str, replace: Callable[[str, bool], str]) -> str:
    """Passes each string literal, and whether it follows `include, through `replace`."""

    def replace_token(token: re.Match[str]) -> str:
        if token["text"] is None:
            return token[0]
        return f'{token["include"] or ""}"{replace(token["text"], bool(token["include"]))}"'

    return _TOKENS.sub(replace_token, text)


def declared(kind: str, text: str) -> list[str]:
    """The names of the modules or packages that the text declares."""
    return re.findall(rf"\b(?:macro)?{kind}\s+(?:automatic\s+|static\s+)?([\w$]+)", code_only(text))


def instantiated(text: str, modules: Sequence[str]) -> list[str]:
    """Those of the modules that the text instantiates."""
    code = re.sub(r"\b(?:macro)?module\s+[\w$]+", ";", code_only(text))
    used = set(re.findall(r"(?<![\w$.])([\w$]+)(?=\s*#|\s+(?:[\w$]+\s*[(\[]|\\))", code))
    return [name for name in modules if name in used]


def unconditional(text: str) -> str:
    """The code that stands outside every `ifdef."""
    kept, depth = [], 0
    for part in re.split(r"(`ifn?def\b|`endif\b)", code_only(text)):
        depth += part.startswith(("`ifdef", "`ifndef")) - (part == "`endif")
        kept.append(part if depth == 0 else " ")
    return "".join(kept)


def holds_only_directives(text: str) -> bool:
    lines = code_only(text).replace("\\\n", " ").splitlines()
    return all(line.lstrip().startswith("`") for line in lines if line.strip())


def compilation_order(texts: Sequence[str]) -> list[int]:
    """The given order, except that a package comes before the first file that uses it."""
    package_files = {
        name: index for index, text in enumerate(texts) for name in declared("package", text)
    }
    order: list[int] = []
    seen: set[int] = set()

    def place(index: int) -> None:
        if index in seen:
            return
        seen.add(index)
        for name in re.findall(r"(?<![\w$])([\w$]+)\s*::", code_only(texts[index])):
            place(package_files.get(name, index))
        order.append(index)

    for index in range(len(texts)):
        place(index)
    return order
