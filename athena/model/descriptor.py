"""The keys of a descriptor, for one variant. docs/descriptors.md describes each."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from athena.model.options import Options
from athena.model.schema import Schema
from athena.model.values import (
    Count,
    Cycles,
    Identifier,
    MacroBody,
    Pattern,
    Scalar,
    Text,
    Texts,
    folded,
    mapping_from,
    or_one,
)


def _as_signal(value: object) -> object:
    if isinstance(value, str) and value.startswith("~"):
        return {"port": value[1:].strip(), "active": "low"}
    return mapping_from("port")(value)


def _as_year(value: object) -> object:
    years = {"93": "93", "1993": "93", "8": "08", "08": "08", "2008": "08"}
    return years.get(str(value), value)


class Signal(Schema):
    port: Identifier
    active: Annotated[Literal["high", "low"], BeforeValidator(folded)] = "high"


class Source(Schema):
    file: Text
    library: Identifier = "work"


SignalOrPort = Annotated[Signal, BeforeValidator(_as_signal, json_schema_input_type=Signal | str)]
Sources = Annotated[
    tuple[Annotated[Source, BeforeValidator(mapping_from("file"))], ...],
    Field(min_length=1),
    or_one(Source | str),
]


class Adapter(Schema):
    """HDL that wraps the core for simulation. The last file holds its top, unless that is named."""

    sources: Sources
    top: Identifier | None = None


class Testbench(Adapter):
    parameters: dict[Identifier, Scalar] = Field(default_factory=dict)
    data_files: Texts = ()
    paths: dict[Text, Text] = Field(default_factory=dict)
    pass_pattern: Pattern | None = Field(default=None, alias="pass")
    fail_pattern: Pattern | None = Field(default=None, alias="fail")
    ignore_pattern: Pattern | None = Field(default=None, alias="ignore")
    timeout: Annotated[float, Field(gt=0)] = 300


def _or_files(model: type[Adapter]) -> BeforeValidator:
    accepted = model | list[Source | str] | str
    return BeforeValidator(mapping_from("sources"), json_schema_input_type=accepted)


class Operation(Schema):
    block_bits: Count = None
    cycles_per_block: Cycles = None
    core_cycles_per_block: Cycles = None


class Properties(Schema):
    """What a core is, for filters and rankings. Users may add keys of their own."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Scalar] = Field(init=False)

    key_bits: Count = None
    digest_bits: Count = None
    nonce_bits: Count = None
    tag_bits: Count = None
    bus_bits: Count = None
    streams: Count = None
    hardware_padding: bool | None = None
    architecture: Text | None = None

    def stated(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


Padding = Literal["sha2", "md5", "sha3", "shake", "keccak"]
Folded = BeforeValidator(folded)


class Descriptor(Operation):
    name: Text
    algorithm: Text | None = None
    description: str | None = None
    top: Identifier
    sources: Sources
    vhdl_standard: (
        Annotated[Literal["93", "08"], BeforeValidator(_as_year, json_schema_input_type=int | str)]
        | None
    ) = None
    include_dirs: Texts = ()
    data_files: Texts = ()
    clock: Identifier | None = None
    reset: SignalOrPort | None = None
    parameters: dict[Identifier, Scalar] = Field(default_factory=dict)
    defines: dict[Identifier, MacroBody] = Field(default_factory=dict)
    interface: Annotated[Literal["hash"], Folded] | None = None
    vectors: Texts = ()
    ports: dict[Annotated[str, Folded], SignalOrPort] = Field(default_factory=dict)
    tie: dict[Identifier, Annotated[int, Field(ge=0)]] = Field(default_factory=dict)
    padding: Annotated[Padding, Folded] | None = None
    byte_order: Annotated[Literal["big", "little"], Folded] = "big"
    adapter: Annotated[Adapter, _or_files(Adapter)] | None = None
    testbench: Annotated[Testbench, _or_files(Testbench)] | None = None
    operations: dict[Text, Operation] = Field(default_factory=dict)
    properties: Properties = Field(default_factory=Properties)
    method: Annotated[Literal["rtl", "hls"], Folded] = "rtl"
    targets: Texts = ()
    options: Options = Field(default_factory=Options)
    target_options: dict[Text, Options] = Field(default_factory=dict)

    def declared_operations(self) -> dict[str | None, Operation]:
        """Each operation with the figures declared for it, the headline one first."""
        shared = self.model_dump(include=set(Operation.model_fields), exclude_unset=True)
        if not self.operations:
            return {self.interface: Operation(**shared)}
        headline_order = (self.interface, "encrypt", "hash")
        names = [name for name in headline_order if name and name in self.operations]
        return {
            name: Operation(**shared | self.operations[name].model_dump(exclude_unset=True))
            for name in [*names, *self.operations]
        }


class DescriptorFile(Descriptor):
    """A whole file. Its variants are partial, so this guides the reading but validates nothing."""

    variants: dict[str, Descriptor] = Field(default_factory=dict)
