"""The JSON Schema that `covey schema` prints."""

import json
import re
import subprocess
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ["scenarios", "bench/by_hand", "bench/shapes", "validation", "tests"]
SCENARIOS = [
    *(path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.toml"))),
    ROOT / "fuzz/seeds/scenario/every-key",
]


@pytest.fixture(scope="module")
def schema(covey_binary):
    return json.loads(subprocess.run([covey_binary, "schema"], capture_output=True, check=True).stdout)


def faults(schema, text):
    return [error.message for error in Draft7Validator(schema).iter_errors(tomllib.loads(text))]


def test_it_is_a_valid_schema_in_which_every_key_is_described(schema):
    Draft7Validator.check_schema(schema)
    assert schema["$schema"] == Draft7Validator.META_SCHEMA["$id"]
    tables = [schema, *schema["definitions"].values()]
    keys = [key for table in tables for key in table.get("properties", {}).values()]
    assert len(keys) > 150
    assert all(key["description"] and "$ref" not in key for key in keys)


def test_every_scenario_in_the_repository_fits(schema):
    assert len(SCENARIOS) > 50
    found = {str(path): faults(schema, path.read_text()) for path in SCENARIOS}
    assert {path: messages for path, messages in found.items() if messages} == {}


def test_every_scenario_in_the_manual_fits(schema):
    pages = "".join(path.read_text() for path in sorted((ROOT / "docs").glob("*.md")))
    texts = re.findall(r"^```toml.*?\n(.*?)^```", pages, re.MULTILINE | re.DOTALL)
    assert len(texts) > 20
    assert [fault for text in texts for fault in faults(schema, text)] == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ('title = "a"', 'titel = "a"'),
        ("species.b.sense.s.radius = 2", "species.b.sense.s.raduis = 2"),
        ("species.b.when = [{ spawn = [{ speed = 1 }] }]", "species.b.when = [{ spawn = [{ sped = 1 }] }]"),
        ("parameters.p = { value = 1, max = 2 }", "parameters.p = { value = 1, most = 2 }"),
        ('world.shape = "circle"', 'world.shape = "round"'),
        ('world.edges = ["wrap", "reflect"]', 'world.edges = ["wrap", "bounce"]'),
        ('species.b.color = "SkyBlue"', 'species.b.color = "sky"'),
        ('species.b.color = "#A1b"', 'species.b.color = "#a1bc"'),
        ('species.b.look = { by = "id", colors = "greys_r" }', 'species.b.look = { by = "id", colors = "gray" }'),
        ("species.b.when.die = true", 'species.b.when.die = "true"'),
        ("species.b.count = 3", "species.b.count = { value = 3 }"),
        ("species.b.move = { speed = 1 }", "species.b.move = 1"),
        ("species.b.vars.w = [[1, 2], [3, 4]]", "species.b.vars.w = [[1, 2], [3, {}]]"),
        ('run.turns = [["a"]]', 'run.turns = [[["a"]]]'),
        ("format = 1", "format = 2"),
    ],
)
def test_it_agrees_with_covey_on_a_key_a_word_and_a_type(cli, schema, right, wrong):
    for line, is_valid in [(right, True), (wrong, False)]:
        text = f"{line}\nspecies.a.count = 1\n"
        Path("s.toml").write_text(text)
        cli("check", "s.toml", status=0 if is_valid else 2)
        assert (faults(schema, text) == []) == is_valid
