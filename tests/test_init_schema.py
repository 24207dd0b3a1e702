"""The JSON Schema for editors."""

import json
import runpy

from support import COUNTER, ROOT

from athena.model.descriptor import DescriptorFile

FILE = ROOT / "configs" / "descriptor.schema.json"


def test_the_file_is_what_the_models_give():
    generated = runpy.run_path(str(ROOT / "scripts" / "write_schema.py"))["schema_text"]()
    assert FILE.read_text() == generated, "run scripts/write_schema.py"


def test_every_key_has_a_tooltip_and_no_other_key_is_allowed():
    schema = json.loads(FILE.read_text())
    assert set(schema["properties"]) == {*DescriptorFile.model_fields, "generics"}
    for name, model in {"file": schema, **schema["$defs"]}.items():
        assert (model["additionalProperties"] is False) == (name != "Properties")
        for key, value in model["properties"].items():
            assert len(value["description"].splitlines()) == 1, key


def test_init_points_editors_at_it(project):
    project.athena("init", project.write("counter.v", COUNTER))
    first = (project.folder / "counter.yaml").read_text().splitlines()[0]
    assert first == f"# yaml-language-server: $schema={FILE.as_uri()}"
