"""Reads YAML into plain data, and remembers the line of every key for error messages."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from athena.locations import shown
from athena.model.core import KeyPath, Places
from athena.model.errors import InputError, suggest
from athena.textfile import read_text

Model = TypeVar("Model", bound=BaseModel)
_MAX_KEYS = 100_000  # aliases can make a small file expand without end


class _Constructor(SafeConstructor):
    """Leaves a date as the text that was typed."""


_Constructor.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


def _yaml() -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    return yaml


def read_mapping(path: Path) -> tuple[dict[str, Any], Places]:
    name = shown(path)
    text = _without_editor_habits(read_text(path))
    try:
        with warnings.catch_warnings(action="ignore"):
            documents = [node for node in _yaml().compose_all(text) if node.value]
            if len(documents) > 1:
                line = documents[1].start_mark.line + 1
                raise InputError(f"{name}:{line}: a second YAML document. Keep one in a file.")
            if not documents or not isinstance(documents[0], MappingNode):
                raise InputError(f"{name}:1: expected lines of the form 'key: value'.")
            places: dict[KeyPath, str] = {(): f"{name}:{documents[0].start_mark.line + 1}"}
            for count, (key, line) in enumerate(_key_lines(documents[0], ())):
                if count > _MAX_KEYS:
                    raise RecursionError
                places.setdefault(key, f"{name}:{line}")
            data = _yaml().constructor.construct_document(documents[0])
    except MarkedYAMLError as error:
        raise InputError(_syntax_message(name, text, error)) from None
    except RecursionError:
        raise InputError(f"{name}:1: aliases or brackets nest too deeply.") from None
    except (YAMLError, ValueError) as error:
        raise InputError(f"{name}: not valid YAML: {str(error).splitlines()[0]}") from None
    return _with_text_keys(data), Places(places)


def read_value(text: str, place: str) -> Any:
    """A value typed on the command line, read as it would be in a file."""
    try:
        return _with_text_keys(_yaml().load(text))
    except (YAMLError, ValueError, RecursionError):
        raise InputError(f"{place}: '{text}' is not a YAML value. Put it in quotes.") from None


def validate(model: type[Model], data: dict[str, Any], places: Places) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # An unknown key is often a misspelt one, and then explains the missing one as well.
        problems = sorted(error.errors(), key=lambda p: p["type"] != "extra_forbidden")
        raise InputError(_validation_message(model, problems[0], places)) from None


def _without_editor_habits(text: str) -> str:
    """Mends what is unambiguous: no-break spaces, stray tabs, and blanks at line ends."""
    text = re.sub("[\u00a0\u202f]", " ", text).replace("\u200b", "")
    text = re.sub(r"(?m)[ \t]+$", "", text)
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


def _validation_message(model: type[BaseModel], problem: ErrorDetails, places: Places) -> str:
    path = tuple(part for part in problem["loc"] if part != "[key]")
    place = places.of(*path)
    key = ".".join(part for part in path if isinstance(part, str))
    if problem["type"] == "extra_forbidden":
        known = _keys_at(model, path[:-1])
        return f"{place}: unknown key '{key}'. {suggest(str(path[-1]), known, 'keys')}"
    if problem["type"] == "missing":
        return f"{place}: the key '{key}' is missing. Add it."
    if problem["input"] is None:
        return f"{place}: '{key}' has no value. Give one, or remove the key."
    if problem["type"] in ("dict_type", "model_type"):
        rule = "must be a mapping, such as {key: value}"
    elif problem["type"] == "too_short":
        rule = "must not be empty"
    else:
        rule = re.sub(r"^(Value error, |Input |String )", "", problem["msg"])
        rule = rule.replace("should", "must").split(", unable to")[0]
    return f"{place}: '{key}' {rule}. Found {problem['input']!r:.80}."


def _keys_at(annotation: Any, path: KeyPath) -> list[str]:
    """The keys that are allowed in the mapping at `path`."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        if not path:
            return list(fields)
        named = fields.get(str(path[0]))
        # A step that is no field is an index or a name within a container of this model.
        return _keys_at(named.annotation if named else annotation, path[1:])
    return [key for inner in get_args(annotation) for key in _keys_at(inner, path)]
