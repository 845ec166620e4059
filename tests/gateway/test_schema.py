"""What we send and read, against the running gateway's OpenAPI schema and its source."""

import ast
import functools
import importlib
import json
import re
import subprocess
import typing
from dataclasses import replace
from pathlib import Path

import pytest
from typing_extensions import TypedDict, get_type_hints, is_typeddict

import pinecall_tui
from pinecall_tui.demo.install import python_of
from pinecall_tui.gateway import calls, cases, chat, memory_tests
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.cases import GoldenOutline
from pinecall_tui.models.wire.log import Entry, EntryData

PACKAGE = Path(pinecall_tui.__file__).parent
# What the user writes and the gateway takes stays a plain dict: who reads one, and its route.
PLAIN_READERS = {
    "actions/goldens/draft": calls.GOLDEN,
    "actions/goldens/from_call": calls.GOLDEN,
    "actions/goldens/play_draft": calls.GOLDEN,
    "screens/editor/questions": calls.GOLDEN,
    "actions/runs/suite": calls.GOLDEN,
    "models/cases/case": calls.GOLDEN,
    "models/goldens/preflight": calls.GOLDEN,
    "models/runs/run_parts": calls.GOLDEN,
    "actions/runs/preflight": calls.GOLDEN,
    "store/word_index": calls.GOLDEN,
    "views/cases/golden": calls.GOLDEN,
    "views/cases/page": calls.GOLDEN,
    "cli/memory/evaluate": memory_tests.RECALL,
    "views/memory/report": memory_tests.RECALL,
}
# The attributes through which a model gives out a reply.
REPLY_ATTRIBUTES = {"wire", "entries", "parts", "last", "entry"}
# These look like readers of replies, but read a spec and a model provider's request.
NOT_READERS = {"specs/parsing/fields", "specs/sdks/openai_dialogue", "views/runs/model_requests"}
# Keys of dicts that are not replies.
OTHERS = {
    "cli/chat/printer": {"readline"},
    "actions/goldens/draft": {"begun_from"},
    "screens/editor/questions": {"place"},
    "actions/memory/evaluate": {"expect", "never_says"},
    "cli/simulate/command": {"may_fill_inbox"},
    "models/calls/call_log": {"hook", "unknown_types"},
    "models/chat": {"event", "memory", "say", "today", "turns"},
    "models/calls/code_checks": {"banned", "budget"},
    "models/runs/evidence": {"corrections", "failed_tools", "ignored_state", "log", "why_unread"},
    "models/today/report": {"slow_turns", "tools_today"},
    "sync/today": {"digest", "slow_turns", "tools_today"},
    "views/today/details": {"tool_failure_rate"},
    "sync/not_kept": {"short"},
    "views/runs/results": {"cause"},
    "actions/memory/forget": {"memory"},
    "actions/runs/reproductions": {"declared", "log", "promoted_from"},
    "store/forgetting": {"filter", "words"},
    "cli/test/specs_output": {"repeats"},
    "gateway/stream": {"network_stream"},
    "models/goldens/preflight": {"properties"},
    "models/runs/redaction": {"cases", "label", "proof"},
    "models/runs/run": {"proof"},
    "models/ship/verdict": {"answers", "is_weighted", "latencies", "target"},
    "store/run_erasure": {"others"},
    "screens/simulations/generate_dialog": {"n"},
}


@functools.cache
def trees():
    paths = (path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
    return {
        path.with_suffix("").as_posix(): ast.parse((PACKAGE / path).read_bytes())
        for path in paths
        if path.parts[0] != "demo"
    }


@functools.cache
def nodes_of(tree):
    return [
        node for node in ast.walk(tree) if isinstance(node, ast.Call | ast.Subscript | ast.Constant)
    ]


def routes_of(name):
    module = importlib.import_module(f"pinecall_tui.{name.replace('/', '.')}")
    return [value for value in vars(module).values() if isinstance(value, Route)]


def gateway_modules():
    return [name for name in trees() if name.startswith("gateway/") and "__" not in name]


def carrying(schema):
    return {"content": {"application/json": {"schema": schema}}}


def object_of(names):
    return {"properties": {name: {} for name in names}}


@pytest.fixture(scope="module")
def schema(gateway):
    """The OpenAPI schema, with the chat socket and the log's entries added from the source."""
    script = Path(__file__).parents[1] / "support/gateway_shapes.py"
    shapes = json.loads(subprocess.check_output([python_of(gateway.environment), "-I", script]))
    whole = gateway.http.get(f"{gateway.url}/openapi.json").json()
    whole["components"]["schemas"] |= shapes["schemas"]
    page = object_of(shapes["page"])
    page["properties"]["entries"] |= {"items": shapes["entry"]}
    whole["paths"][calls.LOG.path]["get"]["responses"]["200"] = carrying(page)
    socket = {
        "parameters": [{"name": name, "in": "query"} for name in shapes["chat"]["query"]],
        "requestBody": carrying(object_of(shapes["chat"]["frame"])),
        "responses": {"101": carrying(shapes["entry"])},
    }
    whole["paths"][shapes["chat"]["path"]] = {"websocket": socket}
    return whole | {"events": shapes["events"]}


def resolved(schema, node):
    return schema["components"]["schemas"][node["$ref"].rpartition("/")[2]]


def choices_of(schema, node):
    """Through references and unions."""
    if "$ref" in node:
        return choices_of(schema, resolved(schema, node))
    inner = [*node.get("anyOf", ()), *node.get("oneOf", ())]
    return [choice for option in inner for choice in choices_of(schema, option)] or [node]


def fields_of(schema, node):
    """The properties of an object, through lists and maps too."""
    found = {}
    for choice in choices_of(schema, node):
        found |= choice.get("properties", {})
        for inner in (choice.get("items"), choice.get("additionalProperties")):
            found |= fields_of(schema, inner) if isinstance(inner, dict) and inner else {}
    return found


def shapes_in(annotation):
    if is_typeddict(annotation):
        yield annotation
    for inner in typing.get_args(annotation):
        yield from shapes_in(inner)


def types_taken(annotation):
    """As JSON Schema names them; None for any."""
    origin = typing.get_origin(annotation) or annotation
    if origin is typing.Any:
        return None
    plain = {str: "string", bool: "boolean", int: "integer", list: "array", type(None): "null"}
    if origin is float or origin in plain:
        return {"number", "integer"} if origin is float else {plain[origin]}
    if origin is dict or is_typeddict(origin):
        return {"object"}
    return set().union(*map(types_taken, typing.get_args(annotation)))


def misread_fields(schema, node, shape, path=""):
    # The schema calls an entry's data any object. The source says what each type of entry has.
    nodes = schema["events"].values() if shape is EntryData else [node]
    objects = [fields_of(schema, node) for node in nodes]
    for name, annotation in get_type_hints(shape).items():
        theirs = {"anyOf": [fields[name] for fields in objects if name in fields]}
        if not theirs["anyOf"]:
            yield path + name
            continue
        sent = {choice["type"] for choice in choices_of(schema, theirs) if "type" in choice}
        if (taken := types_taken(annotation)) and sent - taken:
            yield f"{path}{name} may be {' or '.join(sorted(sent - taken))}"
        for inner in shapes_in(annotation):
            yield from misread_fields(schema, theirs, inner, f"{path}{name}.")


def json_of(described):
    return described.get("content", {}).get("application/json", {}).get("schema", {})


def operation_of(schema, route):
    return schema["paths"].get(route.path, {}).get(route.method.lower())


def faults_of(schema, route):
    if (operation := operation_of(schema, route)) is None:
        return ["the route"]
    query = {
        parameter["name"]: parameter
        for parameter in operation.get("parameters", ())
        if parameter["in"] == "query"
    }
    body = json_of(operation.get("requestBody", {}))
    needed = min((choice.get("required", ()) for choice in choices_of(schema, body)), key=len)
    needed = [*needed, *(name for name, parameter in query.items() if parameter.get("required"))]
    reply = next(
        json_of(response) for code, response in operation["responses"].items() if code < "300"
    )
    return [
        *(f"?{name}" for name in route.query if name not in query),
        *(f"body.{name}" for name in route.body if name not in fields_of(schema, body)),
        *(f"{name} is required" for name in needed if name not in (*route.body, *route.query)),
        *(misread_fields(schema, reply, route.reply) if route.reply else ()),
    ]


@pytest.fixture(scope="module", autouse=True)
def _forget_the_source():
    yield
    trees.cache_clear()
    nodes_of.cache_clear()


def test_every_route_parameter_and_declared_field_is_the_gateways(schema):
    routes = [route for name in gateway_modules() for route in routes_of(name)]
    faults = [
        (route.method, route.path, fault) for route in routes for fault in faults_of(schema, route)
    ]
    assert chat.CHAT in routes
    assert faults == []

    class Misread(TypedDict):
        mood: str
        id: int
        group: str

    planted = replace(cases.KEEP, reply=Misread, query=("page",), body=("name", "colour"))
    assert faults_of(schema, planted) == [
        *("?page", "body.colour", "call is required"),
        *("mood", "id may be string", "group may be null"),
    ]
    assert faults_of(schema, replace(chat.CHAT, reply=Entry)) == []
    assert faults_of(schema, replace(calls.GOLDEN, reply=GoldenOutline)) == []
    assert faults_of(schema, replace(chat.CHAT, query=("slug",))) == ["?slug"]
    assert faults_of(schema, replace(chat.CHAT, path="/v1/talk")) == ["the route"]


def names_under(schema, node, seen):
    if isinstance(node, dict):
        if isinstance(node.get("$ref"), str) and node["$ref"] not in seen:
            seen.add(node["$ref"])
            yield from names_under(schema, resolved(schema, node), seen)
        yield from node.get("properties", ())
    for inner in node.values() if isinstance(node, dict) else node:
        if isinstance(inner, dict | list):
            yield from names_under(schema, inner, seen)


def keys_read(tree):
    for node in nodes_of(tree):
        match node:
            case ast.Subscript(slice=ast.Constant(str(key))) | ast.Call(
                ast.Attribute(attr="get"), [ast.Constant(str(key)), *_]
            ) if re.fullmatch("[a-z_0-9]+", key):
                yield key


def fields_under(shape):
    for name, annotation in get_type_hints(shape).items():
        yield shape.__module__.removeprefix("pinecall_tui.").replace(".", "/"), name
        for inner in shapes_in(annotation):
            yield from fields_under(inner)


@functools.cache
def imports_of(name):
    found = set()
    for node in ast.walk(trees()[name]):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("pinecall_tui"):
            for alias in node.names:
                path = "/".join([*node.module.split(".")[1:], alias.name])
                found |= {path, f"{path}/__init__", path.rpartition("/")[0]}
    return found & trees().keys()


def fields_within_reach(name):
    """Of the routes' replies whose types this module imports, directly or not."""
    reached, new = set(), {name}
    while new:
        reached |= new
        new = set().union(*map(imports_of, new)) - reached
    return {field for module, field in declared_fields() if module in reached}


@functools.cache
def declared_fields():
    """With its module, each field that the test above has checked."""
    routes = (route for name in gateway_modules() for route in routes_of(name))
    return {found for route in routes if route.reply for found in fields_under(route.reply)}


def reads_replies(tree):
    return any(
        (isinstance(node, ast.ImportFrom) and ".models.wire." in (node.module or ""))
        or (isinstance(node, ast.Attribute) and node.attr in REPLY_ATTRIBUTES)
        or (isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "gateway")
        for node in ast.walk(tree)
    )


def test_every_key_read_from_a_reply_is_declared(schema):
    """mypy refuses `reply["unknown"]`, but lets `reply.get("unknown")` pass."""
    readers = {name for name, tree in trees().items() if reads_replies(tree)} - NOT_READERS
    unknown = {
        name: set(keys_read(trees()[name])) - fields_within_reach(name) - OTHERS.get(name, set())
        for name in readers | PLAIN_READERS.keys()
    }
    for name, route in PLAIN_READERS.items():
        unknown[name] -= set(names_under(schema, operation_of(schema, route), set()))
    assert {name: keys for name, keys in unknown.items() if keys} == {}
    planted = ast.parse('case.wire["source_call"], case.wire.get("mood"), case.wire["threshold"]')
    assert reads_replies(planted)
    assert set(keys_read(planted)) - fields_within_reach("models/cases/case") == {
        "mood",
        "threshold",
    }


def strings_in(tree):
    constants = (node.value for node in nodes_of(tree) if isinstance(node, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


def test_every_type_of_entry_that_we_name_is_one_that_the_gateway_writes(schema):
    # Ids of key bindings and names of files and modules look the same.
    kinds = "|".join({name.partition(".")[0] for name in schema["events"]} - {"app"})
    named = {
        text
        for name, tree in trees().items()
        if not name.startswith(("screens/", "project/"))
        for text in strings_in(tree)
        if re.fullmatch(rf"({kinds})\.(?!db$|ogg$|json$|py$|command$)[a-z_]+", text)
    }
    assert "turn.agent" in named
    assert named - schema["events"].keys() == set()


def test_no_path_is_used_outside_a_route():
    spelt = {
        (name, text)
        for name, tree in trees().items()
        for text in strings_in(tree)
        if re.search(r"/v1/[a-z]|/\.well-known", text)
    }
    assert ("gateway/chat", chat.CHAT.path) in spelt
    for name, path in spelt:
        assert name.startswith("gateway/")
        assert any(route.path.startswith(path) for route in routes_of(name)), (name, path)
    for name, tree in trees().items():
        made = sum(
            isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Route"
            for node in nodes_of(tree)
        )
        assert not made or (name in gateway_modules() and made <= len(routes_of(name))), name
