"""Writes configs/descriptor.schema.json from the models. Run it after changing a key."""

import json
from pathlib import Path
from typing import Any

from athena.model.descriptor import DescriptorFile

SCHEMA_FILE = Path(__file__).parents[1] / "configs" / "descriptor.schema.json"


def schema_text() -> str:
    generated = _tidied(DescriptorFile.model_json_schema())
    models, keys = generated["$defs"], generated["properties"]
    # A variant is laid over the other keys, so a file with variants may leave out any key.
    del models["Descriptor"], models["Testbench"]["required"]
    variants = keys.pop("variants")
    variants["additionalProperties"] = _or_empty({"$ref": "#/$defs/Variant"})
    keys = {name: _or_empty(key) for name, key in keys.items()}
    keys["generics"] = keys["parameters"] | {"description": "Another name for 'parameters'."}
    models["Variant"] = {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            name: {"$ref": f"#/properties/{name}", "description": key["description"]}
            for name, key in keys.items()
        },
    }
    bench_has_sources = {"if": {"type": "object"}, "then": {"required": ["sources"]}}
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Athena descriptor",
        "type": "object",
        "additionalProperties": False,
        "properties": keys | {"variants": _or_empty(variants)},
        "if": {"not": {"required": ["variants"]}},
        "then": {"required": generated["required"], "properties": {"testbench": bench_has_sources}},
        "$defs": models,
    }
    return json.dumps(schema, indent=2) + "\n"


def _or_empty(key: dict[str, Any]) -> dict[str, Any]:
    """A key with nothing after its colon counts as left out."""
    notes = {name: key.pop(name) for name in ("description", "default") if name in key}
    forms = [form for form in key.get("anyOf", [key]) if form != {"type": "null"}]
    return notes | {"anyOf": [*forms, {"type": "null"}]}


def _tidied(node: Any) -> Any:
    if isinstance(node, list):
        return [_tidied(item) for item in node]
    if not isinstance(node, dict):
        return node
    # Tooltips would show generated titles, and editors would offer null as a value.
    tidy = {
        key: _tidied(value)
        for key, value in node.items()
        if key != "title" and (key, value) != ("default", None)
    }
    if "patternProperties" in tidy:
        tidy["additionalProperties"] = False
    return tidy


if __name__ == "__main__":
    SCHEMA_FILE.write_text(schema_text(), encoding="utf-8")
