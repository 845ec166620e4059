"""The published JSON Schemas, checked by a validator that is not ours."""

import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from pinecall_tui.core.errors import Problem
from pinecall_tui.demo.project import TEMPLATE
from pinecall_tui.project.goldens import golden_files, read_golden_file
from pinecall_tui.specs.reading import project_spec_files, read_spec

SCHEMAS = TEMPLATE.parents[1] / "schemas"
HELLO = {"turns": [{"say": "Hello"}], "expect": {"not": ["zebra"]}}
SPEC = "agent: front-desk\nworkflow: Say hello\n"


def is_valid(kind, document):
    schema = json.loads((SCHEMAS / f"{kind}.schema.json").read_text())
    return Draft7Validator(schema).is_valid(document)


def with_step(step):
    return {"turns": [{"say": "Hello", "then": [step]}]}


@pytest.mark.parametrize("kind", ["golden", "spec"])
def test_the_committed_schema_is_the_one_that_the_verb_prints(cli, kind):
    printed, file = cli("schema", kind), SCHEMAS / f"{kind}.schema.json"
    Draft7Validator.check_schema(printed.json)
    assert printed.json == json.loads(file.read_text()), f"run: pinecall-tui schema {kind} > {file}"


def test_the_demos_files_are_valid():
    goldens = [file for top in TEMPLATE.glob("agents/*/test/goldens") for file in golden_files(top)]
    specs = project_spec_files(TEMPLATE)
    assert goldens and specs
    assert [file for file in goldens if not is_valid("golden", json.loads(file.read_text()))] == []
    assert [file for file in specs if not is_valid("spec", yaml.safe_load(file.read_text()))] == []


@pytest.mark.parametrize(
    ("golden", "is_right"),
    [
        (HELLO | {"$schema": "golden.schema.json", "today": "2026-03-31"}, True),
        ([HELLO, HELLO], True),
        ({"input": ["Hello"], "events": [{"name": "paid", "after_turn": 1}]}, True),
        (with_step({"tool": "book", "args": {"day": 1}, "within_ms": 5}), True),
        ([], False),
        (HELLO | {"expects": {}}, False),
        (HELLO | {"expect": {"sayz": ["Hello"]}}, False),
        (HELLO | {"expect": {"says": [" "]}}, False),
        (HELLO | {"today": "31/03/2026"}, False),
        ({"turns": [{"say": "Hello", "event": {"name": "paid"}}]}, False),
        (with_step({"reply": {"never": ["zebra"]}}), False),
        (with_step({"tool": "book", "no_tool": "refund"}), False),
        (with_step({"no_tool": "book", "args": {}}), False),
    ],
)
def test_the_schema_and_the_reader_agree_on_a_golden(golden, is_right):
    (file := Path("hello.json")).write_text(json.dumps(golden))
    try:
        is_read = bool(read_golden_file(file))
    except Problem:
        is_read = False
    assert (is_valid("golden", golden), is_read) == (is_right, is_right)


@pytest.mark.parametrize("more", ["timout: 5s", "judge: {maxturns: 3}", "mode: vioce"])
def test_a_misspelt_spec_is_refused(more):
    assert is_valid("spec", yaml.safe_load(SPEC + "judge: {maxTurns: 3}\ntimeout: 5s"))
    assert not is_valid("spec", yaml.safe_load(SPEC + more))


@pytest.mark.parametrize("lead", ["# yaml-language-server: $schema=../a.json", "$schema: a.json"])
def test_a_spec_may_name_its_schema(lead):
    (file := Path("a.spec.yaml")).write_text(f"{lead}\n{SPEC}")
    spec = read_spec(file)
    assert (spec.agent, spec.workflow, spec.warnings) == ("front-desk", "Say hello", ())


def test_a_golden_that_names_a_schema_beside_it_plays(org, cli):
    (folder := Path("test/goldens")).mkdir(parents=True)
    for place in (folder, folder.parent):
        (place / "golden.schema.json").write_text(cli("schema", "golden").out)
    (folder / "hello.json").write_text(json.dumps({"$schema": "golden.schema.json", **HELLO}))
    org.hold(org.admin)
    played = cli("test", "--agent", "front-desk", "--json")
    assert (played.code, played.json["run"]["matrix"]["goldens"]) == (0, ["hello"])
