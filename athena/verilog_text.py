"""The little that must be known of Verilog text before a real front end reads it."""

import re
from collections.abc import Callable, Container, Sequence

_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_STRING = r'"(?P<text>(?:\\.|[^"\\\n])*)"'
_ESCAPED_NAME = r"\\\S+"
_TOKENS = re.compile(rf"{_COMMENT}|{_ESCAPED_NAME}|(?P<include>`include\s*)?{_STRING}", re.DOTALL)
_DIRECTIVE = re.compile(
    rf"{_STRING}|`(?P<branch>ifdef|ifndef|elsif)\s+(?P<tested>\w+)|`undef[ \t]+(?P<removed>\w+)"
    r"|`define[ \t]+(?P<defined>\w+)(?P<body>(?:\\\n|[^\n])*)|`(?P<use>\w+)"
)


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


def without_comments(text: str) -> str:
    """The text with its strings, and with its lines where they were."""
    return _TOKENS.sub(
        lambda token: " " + "\n" * token[0].count("\n") if token[0][0] == "/" else token[0], text
    )


def strings(text: str) -> list[tuple[str, bool]]:
    """Each string literal, and whether it follows `include."""
    tokens = _TOKENS.finditer(text)
    return [(t["text"], bool(t["include"])) for t in tokens if t["text"] is not None]


def preprocess(text: str, macros: dict[str, str], undecided: Container[str] = ()) -> str:
    """The text without comments and switched-off branches, with its lines where they were.

    Each `define is added to `macros`, and macros without arguments are replaced. Where a
    condition tests an `undecided` macro, every branch that it may select is kept.
    """
    text = without_comments(text)
    kept: list[str] = []
    # For each open `ifdef: whether this branch is kept, and whether one was surely taken.
    levels = [(True, True)]
    position = 0
    for token in _DIRECTIVE.finditer(text):
        is_on, word = levels[-1][0], token["branch"] or token["use"]
        between = text[position : token.start()]
        kept.append(between if is_on else "\n" * between.count("\n"))
        position, result = token.end(), "\n" * token[0].count("\n")
        if word in ("ifdef", "ifndef", "elsif", "else"):
            was_taken = word.startswith("el") and len(levels) > 1 and levels.pop()[1]
            name = token["tested"]
            is_open = name is not None and name not in macros and name in undecided
            holds = name is None or (name in macros) != (word == "ifndef")
            is_kept = levels[-1][0] and not was_taken and (holds or is_open)
            levels.append((is_kept, was_taken or (holds and not is_open)))
        elif word == "endif":
            levels = levels[:-1] or levels
        elif is_on and token["defined"]:
            body = token["body"]
            is_simple = not body.startswith("(") and "\n" not in body and len(body) < 200
            # A body that is too much to substitute still shows what it instantiates.
            macros[token["defined"]] = body.strip() if is_simple else f"`{token['defined']}"
            result = result if is_simple else body.replace("\\\n", "\n") + ";"
        elif is_on and token["removed"]:
            macros.pop(token["removed"], None)
        elif is_on:
            result = macros.get(word, token[0]) if word else token[0]
        kept.append(result)
    rest = text[position:]
    return "".join(kept) + (rest if levels[-1][0] else "\n" * rest.count("\n"))


def empty_modules(text: str) -> list[str]:
    """The modules that declare outputs and hold nothing else."""
    modules = re.findall(r"(?s)\bmodule\s+([\w$]+)([^;]*);(.*?)\bendmodule\b", code_only(text))
    declaration = r"\s*((input|output|inout|wire|reg|logic)\b[^;=]*|(parameter|localparam)\b[^;]*);"
    return [
        name
        for name, header, body in modules
        if not re.sub(declaration, "", body).strip()
        and re.search(r"\boutput\b", header + body)
        and not re.search(r"\boutput\b[^,)]*=", header)
    ]
