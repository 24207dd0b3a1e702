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
    as_list,
    folded,
    mapping_from,
)


def _as_signal(value: object) -> object:
    if isinstance(value, str) and value.startswith("~"):
        return {"port": value[1:].strip(), "active": "low"}
    return mapping_from("port")(value)


def _as_year(value: object) -> object:
    years = {"93": "93", "1993": "93", "8": "08", "08": "08", "2008": "08"}
    return years.get(str(value), value)


class Signal(Schema):
    port: Identifier = Field(description="The port's name.")
    active: Annotated[Literal["high", "low"], BeforeValidator(folded)] = Field(
        default="high", description="The level at which the signal is asserted."
    )


class Source(Schema):
    file: Text = Field(description="A file or glob, from this descriptor's folder.")
    library: Identifier = Field(
        default="work", description="The VHDL library that it is compiled into."
    )


SignalOrPort = Annotated[Signal, BeforeValidator(_as_signal, json_schema_input_type=Signal | str)]
Sources = Annotated[
    tuple[Annotated[Source, BeforeValidator(mapping_from("file"))], ...],
    Field(min_length=1),
    BeforeValidator(
        as_list,
        json_schema_input_type=Annotated[list[Source | str], Field(min_length=1)] | Source | str,
    ),
]


class Adapter(Schema):
    """HDL that wraps the core for simulation. The last file holds its top, unless that is named."""

    sources: Sources = Field(description="Its HDL files or globs, without the core's own.")
    top: Identifier | None = Field(
        default=None, description="Its top unit. Default: the one in the last file."
    )


class Testbench(Adapter):
    parameters: dict[Identifier, Scalar] = Field(
        default_factory=dict, description="Values for the bench's parameters or generics."
    )
    data_files: Texts = Field(
        default=(), description="Files that the bench reads under names that it computes."
    )
    paths: dict[Text, Text] = Field(
        default_factory=dict,
        description="Maps a path or prefix in the bench's strings to one from this folder.",
    )
    pass_pattern: Pattern | None = Field(
        default=None,
        alias="pass",
        description="A regular expression for the line that the bench prints on success.",
    )
    fail_pattern: Pattern | None = Field(
        default=None,
        alias="fail",
        description="A regular expression for a line that means failure.",
    )
    ignore_pattern: Pattern | None = Field(
        default=None,
        alias="ignore",
        description="A regular expression for lines that do not count as failures.",
    )
    timeout: Annotated[float, Field(gt=0)] = Field(
        default=300, description="Seconds that the simulation may take."
    )


def _or_files(model: type[Adapter]) -> BeforeValidator:
    accepted = model | list[Source | str] | str
    return BeforeValidator(mapping_from("sources"), json_schema_input_type=accepted)


class Operation(Schema):
    block_bits: Count = Field(default=None, description="Message bits in one block, or 'unknown'.")
    cycles_per_block: Cycles = Field(
        default=None,
        description="Cycles for a block of a long message, I/O included, or 'unknown'.",
    )
    core_cycles_per_block: Cycles = Field(
        default=None, description="Cycles for a block without I/O."
    )


class Properties(Schema):
    """What a core is, for filters and rankings. Users may add keys of their own."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Scalar] = Field(init=False)

    key_bits: Count = Field(default=None, description="Key size. Different sizes rank apart.")
    digest_bits: Count = Field(default=None, description="Digest size. Different sizes rank apart.")
    nonce_bits: Count = Field(default=None, description="Nonce size.")
    tag_bits: Count = Field(default=None, description="Tag size.")
    bus_bits: Count = Field(default=None, description="Width of the data bus.")
    streams: Count = Field(default=None, description="Messages that the core works on at once.")
    hardware_padding: bool | None = Field(
        default=None, description="Whether the core pads messages itself."
    )
    architecture: Text | None = Field(
        default=None, description="A label, such as 'iterative' or 'unrolled'."
    )

    def stated(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


Padding = Literal["sha2", "md5", "sha3", "shake", "keccak"]
Folded = BeforeValidator(folded)
_Year = Literal[93, 1993, 8, 2008, "93", "1993", "8", "08", "2008"]


class Descriptor(Operation):
    name: Text = Field(description="What results call the design.")
    algorithm: Text | None = Field(
        default=None, description="What rankings group by. Default: the name."
    )
    description: str | None = Field(default=None, description="A free note.")
    top: Identifier = Field(description="The core's top module or entity.")
    sources: Sources = Field(
        description="Verilog, SystemVerilog and VHDL files or globs, from this folder."
    )
    vhdl_standard: (
        Annotated[Literal["93", "08"], BeforeValidator(_as_year, json_schema_input_type=_Year)]
        | None
    ) = Field(default=None, description="The VHDL revision: 93 or 2008.")
    architectures: dict[Identifier, Identifier] = Field(
        default_factory=dict, description="The architecture to build, for an entity with several."
    )
    include_dirs: Texts = Field(
        default=(), description="Searched for headers, after the including file's own folder."
    )
    data_files: Texts = Field(default=(), description="Tables whose names the HDL computes.")
    clock: Identifier | None = Field(
        default=None,
        description="The clock whose frequency counts. Needed only if there are several.",
    )
    reset: SignalOrPort | None = Field(
        default=None, description="The reset port, or {port: rst_n, active: low}."
    )
    parameters: dict[Identifier, Scalar] = Field(
        default_factory=dict, description="Values for the top's parameters or generics."
    )
    defines: dict[Identifier, MacroBody] = Field(
        default_factory=dict,
        description="Verilog macros, as {NAME: body}. SYNTHESIS is always defined.",
    )
    interface: Annotated[Literal["hash"], Folded] | None = Field(
        default=None, description="The driver that checks known answers and measures cycles."
    )
    vectors: Texts = Field(default=(), description="NIST .rsp files for the interface.")
    ports: dict[Annotated[str, Folded], SignalOrPort] = Field(
        default_factory=dict, description="Maps the interface's signals to the core's ports."
    )
    tie: dict[Identifier, Annotated[int, Field(ge=0)]] = Field(
        default_factory=dict, description="Constant values for inputs that the driver leaves alone."
    )
    padding: Annotated[Padding, Folded] | None = Field(
        default=None, description="The padding that the driver adds, for a core that does not pad."
    )
    byte_order: Annotated[Literal["big", "little"], Folded] = Field(
        default="big", description="The order of the bytes in a word of the bus."
    )
    adapter: Annotated[Adapter, _or_files(Adapter)] | None = Field(
        default=None, description="HDL that fits the core to the interface, in simulation only."
    )
    testbench: Annotated[Testbench, _or_files(Testbench)] | None = Field(
        default=None, description="The core's own bench: its files, or a mapping with 'sources'."
    )
    operations: dict[Text, Operation] = Field(
        default_factory=dict,
        description="Block bits and cycles for each operation of a core with several.",
    )
    properties: Properties = Field(
        default_factory=Properties,
        description="What the core is, for filters and rankings. Add keys freely.",
    )
    method: Annotated[Literal["rtl", "hls"], Folded] = Field(
        default="rtl", description="Whether the HDL is written directly or by high-level synthesis."
    )
    targets: Texts = Field(
        default=(), description="Targets to run when the command names none. Default: ecp5."
    )
    options: Options = Field(default_factory=Options, description="Choices that steer the tools.")
    target_options: dict[Text, Options] = Field(
        default_factory=dict, description="Options for one target, which beat 'options'."
    )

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

    variants: dict[str, Descriptor] = Field(
        default_factory=dict,
        description="Named versions of the core, each with the keys that it changes.",
    )
