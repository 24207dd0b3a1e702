"""The keys of a descriptor, for one variant."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from athena.model.options import Options
from athena.model.schema import Schema


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _identifier(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_$]*", name):
        raise ValueError("must be an HDL name: letters, digits and _, with no digit first")
    return name


def _one_line(text: str) -> str:
    if not text.strip() or re.search(r"[\x00-\x1f\x7f]", text):
        raise ValueError("must be one line of text")
    return text.strip()


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return value


def _scalar(value: object) -> object:
    if not isinstance(value, bool | int | float | str):
        raise ValueError("must be a number, true, false or text")
    return value


def _macro_body(value: object) -> str:
    if value is None or value == "":
        return ""
    text = str(int(value) if isinstance(value, bool) else _scalar(value))
    if text.endswith("\\"):
        raise ValueError("must not end in a backslash")
    return _one_line(text)


def _as_reset(value: object) -> object:
    return value if isinstance(value, dict) else {"port": value}


def _as_source(value: object) -> object:
    return value["file"] if isinstance(value, dict) and set(value) == {"file"} else value


Scalar = Annotated[bool | int | float | str, BeforeValidator(_scalar)]
Identifier = Annotated[str, AfterValidator(_identifier)]
Text = Annotated[str, AfterValidator(_one_line)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_list)]
Source = Annotated[Text, BeforeValidator(_as_source)]
Count = Annotated[int, Field(gt=0, lt=2**31), BeforeValidator(_not_boolean)]
Cycles = Annotated[float, Field(gt=0, lt=2**53), BeforeValidator(_not_boolean)]


class Reset(Schema):
    port: Identifier
    active: Literal["high", "low"] = "high"


class Operation(Schema):
    block_bits: Count | None = None
    cycles_per_block: Cycles | None = None
    core_cycles_per_block: Cycles | None = None


class Properties(Schema):
    """What a core is, for filters and rankings. Users may add keys of their own."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Scalar] = Field(init=False)

    key_bits: Count | None = None
    digest_bits: Count | None = None
    nonce_bits: Count | None = None
    tag_bits: Count | None = None
    bus_bits: Count | None = None
    streams: Count | None = None
    hardware_padding: bool | None = None
    architecture: Text | None = None

    def stated(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class Descriptor(Operation):
    name: Text
    algorithm: Text | None = None
    description: str | None = None
    top: Identifier
    sources: Annotated[tuple[Source, ...], Field(min_length=1), BeforeValidator(_as_list)]
    include_dirs: Texts = ()
    data_files: Texts = ()
    clock: Identifier | None = None
    reset: Annotated[Reset, BeforeValidator(_as_reset)] | None = None
    parameters: dict[Identifier, Scalar] = Field(default_factory=dict)
    defines: dict[Identifier, Annotated[str, BeforeValidator(_macro_body)]] = Field(
        default_factory=dict
    )
    interface: Literal["hash"] | None = None
    vectors: Texts = ()
    operations: dict[Text, Operation] = Field(default_factory=dict)
    properties: Properties = Field(default_factory=Properties)
    method: Literal["rtl", "hls"] = "rtl"
    targets: Texts = ()
    options: Options = Field(default_factory=Options)
    target_options: dict[Text, Options] = Field(default_factory=dict)

    def declared_operations(self) -> dict[str | None, Operation]:
        """Each operation with the figures declared for it, the headline one first."""
        shared = self.model_dump(include=set(Operation.model_fields))
        if not self.operations:
            return {self.interface: Operation(**shared)}
        headline_order = (self.interface, "encrypt", "hash")
        names = [name for name in headline_order if name and name in self.operations]
        return {
            name: Operation(**shared | self.operations[name].model_dump(exclude_none=True))
            for name in [*names, *self.operations]
        }
