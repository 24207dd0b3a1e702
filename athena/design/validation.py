"""Holds YAML against a model: forgives the spelling of keys, and explains what is wrong."""

import re
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from athena.model.core import KeyPath, Places
from athena.model.errors import InputError, suggest

Model = TypeVar("Model", bound=BaseModel)
_SYNONYMS = {"generics": "parameters"}


def validate(model: type[Model], data: dict[str, Any], places: Places) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # An unknown key is often a misspelt one, and then explains the missing one as well.
        problems = sorted(error.errors(), key=lambda p: p["type"] != "extra_forbidden")
        raise InputError(_validation_message(model, problems[0], places)) from None


def respell_keys(node: Node, annotation: Any) -> None:
    """Turns `Block-Bits` into `block_bits`. The user's own names, in a dict, stay as they are."""
    if get_origin(annotation) is dict:
        for _, value in node.value if isinstance(node, MappingNode) else ():
            respell_keys(value, get_args(annotation)[1])
    elif not _is_model(annotation):
        for inner in get_args(annotation):
            respell_keys(node, inner)
    elif isinstance(node, SequenceNode):
        for item in node.value:
            respell_keys(item, annotation)
    elif isinstance(node, MappingNode):
        fields = _fields(annotation)
        for key, value in node.value:
            name = re.sub("[ -]", "_", str(key.value).lower())
            if (name := _SYNONYMS.get(name, name)) in fields:
                key.value = name
                respell_keys(value, fields[name].annotation)
            elif name == "<<":
                respell_keys(value, annotation)


def _is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)


def _fields(model: type[BaseModel]) -> dict[str, FieldInfo]:
    return {field.alias or name: field for name, field in model.model_fields.items()}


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
    if _is_model(annotation):
        fields = _fields(annotation)
        if not path:
            return list(fields)
        named = fields.get(str(path[0]))
        # A step that is no field is an index or a name within a container of this model.
        return _keys_at(named.annotation if named else annotation, path[1:])
    return [key for inner in get_args(annotation) for key in _keys_at(inner, path)]
