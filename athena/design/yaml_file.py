"""Reads YAML into plain data, and remembers the line of every key for error messages."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent, ScalarEvent
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from athena.design.validation import respell_keys
from athena.locations import shown
from athena.model.core import KeyPath, Places
from athena.model.errors import InputError
from athena.textfile import read_text

MAX_YAML_BYTES = 256 * 1024
MAX_DEPTH = 16
MAX_VALUES = 20_000
_QUOTED_WINDOWS_PATH = re.compile(r'"[\w .:*-]*(?:\\(?!u[0-9a-fA-F]{4})[\w .*-]+)+\.\w{1,4}"')


class _Constructor(SafeConstructor):
    """Leaves a date, and digits with a leading zero such as the vector 0101, as typed."""

    def construct_number(self, node: ScalarNode) -> Any:
        return node.value if re.fullmatch("0[0-9]+", node.value) else self.construct_yaml_int(node)


_Constructor.add_constructor("tag:yaml.org,2002:int", _Constructor.construct_number)
_Constructor.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


def _yaml() -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    return yaml


def read_mapping(path: Path, model: Any = None) -> tuple[dict[str, Any], Places]:
    """With a `model`, its keys may be written in any letter case."""
    name = shown(path)
    text = _without_editor_habits(read_text(path, MAX_YAML_BYTES))
    try:
        with warnings.catch_warnings(action="ignore"):
            _check_shape(text, name)
            documents = [node for node in _yaml().compose_all(text) if node.value]
            if len(documents) > 1:
                line = documents[1].start_mark.line + 1
                raise InputError(f"{name}:{line}: a second YAML document. Keep one in a file.")
            if not documents or not isinstance(documents[0], MappingNode):
                raise InputError(f"{name}:1: expected lines of the form 'key: value'.")
            places: dict[KeyPath, str] = {(): f"{name}:{documents[0].start_mark.line + 1}"}
            respell_keys(documents[0], model)
            for key, line in _key_lines(documents[0], ()):
                places.setdefault(key, f"{name}:{line}")
            data = _yaml().constructor.construct_document(documents[0])
    except MarkedYAMLError as error:
        raise InputError(_syntax_message(name, text, error)) from None
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{name}: not valid YAML: {str(error).splitlines()[0]}") from None
    return _with_text_keys(data), Places(places)


def read_value(text: str, place: str) -> Any:
    """A value typed on the command line, read as it would be in a file."""
    try:
        _check_shape(text, place)
        return _with_text_keys(_yaml().load(text))
    except (YAMLError, ValueError, RecursionError):
        raise InputError(f"{place}: '{text}' is not a YAML value. Put it in quotes.") from None


def _check_shape(text: str, name: str) -> None:
    """Refuses, before it is built, a document that nests or expands without reason."""
    sizes, anchored = [0], {}
    anchors: list[str | None] = []
    for event in _yaml().parse(text):
        place = f"{name}:{event.start_mark.line + 1}"
        if isinstance(event, CollectionStartEvent):
            sizes.append(1)
            anchors.append(event.anchor)
        elif isinstance(event, CollectionEndEvent):
            anchored[anchors.pop()] = size = sizes.pop()
            sizes[-1] += size
        elif isinstance(event, AliasEvent):
            is_circular = event.anchor in anchors
            sizes[-1] += MAX_VALUES + 1 if is_circular else anchored.get(event.anchor, 1)
        elif isinstance(event, ScalarEvent):
            sizes[-1] += 1
        if len(anchors) > MAX_DEPTH:
            raise InputError(
                f"{place}: nested more than {MAX_DEPTH} levels deep. Check the brackets."
            )
        if sum(sizes) > MAX_VALUES:
            raise InputError(
                f"{place}: more than {MAX_VALUES:,} values, with aliases expanded. Use fewer."
            )


def _without_editor_habits(text: str) -> str:
    """Mends what is unambiguous: no-break spaces, stray tabs, and backslashes in quoted paths."""
    text = re.sub("[\u00a0\u202f]", " ", text).replace("\u200b", "")
    text = re.sub(
        r"\A\s*```\w*(\n.*\n)```\s*\Z", r"\1", text, flags=re.DOTALL
    )  # pasted from a page
    text = _QUOTED_WINDOWS_PATH.sub(lambda path: path[0].replace("\\", "/"), text)
    text = "\n".join(line.rstrip(" \t") for line in text.split("\n"))
    text = re.sub(r"(?<=[:,-])\t+|\t+(?=#)", " ", text)
    if not re.search(r"(?m)^\t* +\t*[^\s#]", text):  # indented by tabs alone
        text = re.sub(r"(?m)^\t+", lambda tabs: "    " * len(tabs[0]), text)
    return text


def _key_lines(node: Node, path: KeyPath) -> Iterator[tuple[KeyPath, int]]:
    if isinstance(node, MappingNode):
        for key, value in sorted(node.value, key=lambda pair: pair[0].value == "<<"):
            inner = path if key.value == "<<" else (*path, str(key.value))
            yield inner, key.start_mark.line + 1
            yield from _key_lines(value, inner)
    elif isinstance(node, SequenceNode):
        for index, item in enumerate(node.value):
            yield (*path, index), item.start_mark.line + 1
            yield from _key_lines(item, (*path, index))


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _with_text_keys(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_text_keys(item) for item in value]
    return value


def _syntax_message(name: str, text: str, error: MarkedYAMLError) -> str:
    problem = error.problem or "cannot be read"
    # A bracket or quote left open is noticed lines later; the fault is where it opened.
    left_open = re.search("flow|quoted|simple key", error.context or "")
    mark = error.context_mark if left_open else error.problem_mark
    line = mark.line if mark else 0
    source = "".join(text.split("\n")[line : line + 1])
    if duplicate := re.match(r'found duplicate key "(.*?)" with', problem):
        return f"{name}:{line + 1}: key '{duplicate[1]}' is given twice. Remove one."
    if "\t" in source:
        mend = "Indent with spaces, not tabs."
    elif "alias" in f"{error.context} {problem}":
        mend = "Put a value that begins with * in quotes."
    elif "escape" in problem:
        mend = "Write paths with /, or put them in single quotes."
    else:
        mend = "Check the indentation, brackets and quotes, and the space after each colon."
    return f"{name}:{line + 1}: not valid YAML: {problem}. {mend}"
