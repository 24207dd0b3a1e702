"""The kinds of value that descriptors hold, each taken however people type it."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

UNKNOWN = "unknown"
MAX_TEXT = 4096
HDL_NAME = r"[A-Za-z_][A-Za-z0-9_$]{0,1023}"


def as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def folded(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def mapping_from(key: str) -> Callable[[object], object]:
    """Lets the value of a mapping's main key stand for the mapping."""
    return lambda value: value if isinstance(value, dict) else {key: value}


def or_one(item: Any) -> BeforeValidator:
    """Lets one item stand for a list of them."""
    return BeforeValidator(as_list, json_schema_input_type=list[item] | item)


def _identifier(name: str) -> str:
    if not re.fullmatch(HDL_NAME, name):
        raise ValueError("must be an HDL name: letters, digits and _, with no digit first")
    return name


def _one_line(text: str) -> str:
    if not text.strip() or re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", text):
        raise ValueError("must be one line of text")
    if len(text) > MAX_TEXT:
        raise ValueError(f"must be at most {MAX_TEXT:,} characters")
    return text.strip()


def _pattern(text: str) -> str:
    try:
        if re.search(text, ""):
            raise ValueError("must not match an empty line")
    except re.error as error:
        raise ValueError(f"must be a regular expression ({error.msg})") from None
    return text


def _figure(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return None if folded(value) == UNKNOWN else value


def _scalar(value: object) -> object:
    if not isinstance(value, bool | int | float | str):
        raise ValueError("must be a number, true, false or text")
    if isinstance(value, str) and value.strip():
        _one_line(value)
    return value


def _unquoted(value: object) -> object:
    """A number or truth value in quotes is what it spells, if it is spelt in the usual way."""
    if isinstance(text := _scalar(value), str):
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        if re.fullmatch(r"0|-?[1-9][0-9]*", text):
            return int(text)
        if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) and repr(float(text)) == text:
            return float(text)
    return value


def _macro_body(value: object) -> str:
    if value is None or value == "":
        return ""
    text = str(int(value) if isinstance(value, bool) else _scalar(value))
    if text.endswith("\\"):
        raise ValueError("must not end in a backslash")
    return _one_line(text)


_AnyScalar = bool | int | float | str
_Count = Annotated[int, Field(gt=0, lt=2**31)]
_Cycles = Annotated[float, Field(gt=0, lt=2**53)]
_UnknownWord = Literal["unknown"]

Scalar = Annotated[_AnyScalar, BeforeValidator(_unquoted)]
MacroBody = Annotated[str, BeforeValidator(_macro_body, json_schema_input_type=_AnyScalar | None)]
Identifier = Annotated[
    str, AfterValidator(_identifier), WithJsonSchema({"type": "string", "pattern": f"^{HDL_NAME}$"})
]
Text = Annotated[str, AfterValidator(_one_line), WithJsonSchema({"type": ["string", "number"]})]
Texts = Annotated[tuple[Text, ...], or_one(str)]
Pattern = Annotated[Text, AfterValidator(_pattern)]
# The word `unknown` gives None, and yet counts as stated.
Count = Annotated[
    _Count | None, BeforeValidator(_figure, json_schema_input_type=_Count | _UnknownWord)
]
Cycles = Annotated[
    _Cycles | None, BeforeValidator(_figure, json_schema_input_type=_Cycles | _UnknownWord)
]
