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
from pydantic import BaseModel

import pinecall_tui
from pinecall_tui.demo.install import python_of
from pinecall_tui.gateway import calls, cases, chat
from pinecall_tui.gateway.route import Route, Wire

PACKAGE = Path(pinecall_tui.__file__).parent
LOG = "log"
# Who reads the gateway's JSON as plain dicts, and from which modules' routes, or from a call's log.
# Each module of `gateway/` reads its own routes.
READERS = {
    "cli/agent/read": ["settings"],
    "cli/calls": ["calls", "judging", LOG],
    "cli/cases/groups": ["cases"],
    "cli/eval": ["judging"],
    "cli/memory/evaluate": ["memory_tests"],
    "cli/remember": ["memory_tests"],
    "models/call_lists": ["calls"],
    "models/calls": ["calls", LOG],
    "models/cases": ["cases"],
    "models/identity": ["accounts"],
    "models/judges": ["judges"],
    "models/live_call": [LOG],
    "models/memory": ["memory"],
    "models/monitors": ["monitors", "insights"],
    "models/personas": ["personas"],
    "models/run_redaction": ["runs", LOG],
    "models/runs": ["runs", LOG],
    "models/series": ["insights"],
    "models/settings": ["settings"],
    "models/timeline": [LOG],
    "gateway/chat": [LOG],
    "actions/drift": ["insights", "calls", "settings"],
    "actions/calls/follow": [LOG],
    "actions/agents/local_agent": ["apps"],
    "actions/login": ["login"],
    "actions/memory/facts": ["memory"],
    "actions/memory/evaluate": ["memory_tests"],
    "actions/runs/play": ["runs", LOG],
    "actions/simulations/simulate": [LOG],
    "actions/runs/suite": ["cases"],
    "specs/hearing": [LOG],
    "sync/live": [LOG],
    "sync/runs": ["runs", LOG],
    "views/calls/rows": ["calls", "judging", LOG],
    "views/cases/page": ["cases"],
    "views/cases/golden": ["cases"],
    "views/memory/report": ["memory_tests"],
    "views/calls/transcript": [LOG],
}
# Keys of dicts that are not the gateway's.
OTHERS = {
    "models/runs": {"holder"},
    "gateway/connection": {"return_value", "trace"},
    "gateway/refusals": {"date", "detail", "loc", "msg"},
    "gateway/client": {"loc", "msg"},
    "gateway/stream": {"network_stream"},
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
        one for one in ast.walk(tree) if isinstance(one, ast.Call | ast.Subscript | ast.Constant)
    ]


def routes_of(name):
    module = importlib.import_module(f"pinecall_tui.{name.replace('/', '.')}")
    return [one for one in vars(module).values() if isinstance(one, Route)]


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
    return whole | {"events": shapes["events"], LOG: [shapes["entry"], *shapes["events"].values()]}


def resolved(schema, node):
    return schema["components"]["schemas"][node["$ref"].rpartition("/")[2]]


def choices_of(schema, node):
    """Through references and unions."""
    if "$ref" in node:
        return choices_of(schema, resolved(schema, node))
    inner = [*node.get("anyOf", ()), *node.get("oneOf", ())]
    return [choice for one in inner for choice in choices_of(schema, one)] or [node]


def fields_of(schema, node):
    """The properties of an object, through lists and maps too."""
    found = {}
    for choice in choices_of(schema, node):
        found |= choice.get("properties", {})
        for inner in (choice.get("items"), choice.get("additionalProperties")):
            found |= fields_of(schema, inner) if isinstance(inner, dict) and inner else {}
    return found


def models_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in typing.get_args(annotation):
        yield from models_in(inner)


def types_taken(annotation):
    """As JSON Schema names them; None for any."""
    origin = typing.get_origin(annotation) or annotation
    if origin is typing.Any:
        return None
    plain = {str: "string", bool: "boolean", int: "integer", list: "array", type(None): "null"}
    if origin is float or origin in plain:
        return {"number", "integer"} if origin is float else {plain[origin]}
    if origin is dict or issubclass(origin, BaseModel):
        return {"object"}
    return set().union(*map(types_taken, typing.get_args(annotation)))


def misread_fields(schema, node, model, path=""):
    theirs = fields_of(schema, node)
    for name, field in model.model_fields.items():
        if name not in theirs:
            yield path + name
            continue
        sent = {one["type"] for one in choices_of(schema, theirs[name]) if "type" in one}
        if (taken := types_taken(field.annotation)) and sent - taken:
            yield f"{path}{name} may be {' or '.join(sorted(sent - taken))}"
        for inner in models_in(field.annotation):
            yield from misread_fields(schema, theirs[name], inner, f"{path}{name}.")


def json_of(described):
    return described.get("content", {}).get("application/json", {}).get("schema", {})


def operation_of(schema, route):
    return schema["paths"].get(route.path, {}).get(route.method.lower())


def faults_of(schema, route):
    if (operation := operation_of(schema, route)) is None:
        return ["the route"]
    query = {one["name"]: one for one in operation.get("parameters", ()) if one["in"] == "query"}
    body = json_of(operation.get("requestBody", {}))
    needed = min((one.get("required", ()) for one in choices_of(schema, body)), key=len)
    needed = [*needed, *(name for name, one in query.items() if one.get("required"))]
    reply = next(json_of(one) for code, one in operation["responses"].items() if code < "300")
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


def test_every_route_parameter_and_modelled_field_is_the_gateways(schema):
    routes = [route for name in gateway_modules() for route in routes_of(name)]
    faults = [(one.method, one.path, fault) for one in routes for fault in faults_of(schema, one)]
    assert chat.CHAT in routes
    assert faults == []

    class Misread(Wire):
        mood: str
        id: int
        group: str

    planted = replace(cases.KEEP, reply=Misread, query=("page",), body=("name", "colour"))
    assert faults_of(schema, planted) == [
        *("?page", "body.colour", "call is required"),
        *("mood", "id may be string", "group may be null"),
    ]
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


def unknown_keys(schema, tree, sources):
    routes = [one for name in sources if name != LOG for one in routes_of(f"gateway/{name}")]
    roots = [operation_of(schema, one) for one in routes] + schema[LOG] * (LOG in sources)
    return set(keys_read(tree)) - set(names_under(schema, roots, set()))


def test_every_key_read_from_a_plain_dict_is_a_field_of_what_it_came_from(schema):
    readers = {name: [name.partition("/")[2]] for name in gateway_modules()} | READERS
    unknown = {
        name: unknown_keys(schema, trees()[name], sources) - OTHERS.get(name, set())
        for name, sources in readers.items()
    }
    assert {name: keys for name, keys in unknown.items() if keys} == {}
    planted = ast.parse('wire["source_call"], wire["threshold"], wire.get("mood")')
    assert unknown_keys(schema, planted, ["cases"]) == {"threshold", "mood"}


def strings_in(tree):
    constants = (node.value for node in nodes_of(tree) if isinstance(node, ast.Constant))
    return [one for one in constants if isinstance(one, str)]


def test_every_type_of_entry_that_we_name_is_one_that_the_gateway_writes(schema):
    # Ids of key bindings and names of files look the same.
    kinds = "|".join({name.partition(".")[0] for name in schema["events"]} - {"app"})
    named = {
        one
        for name, tree in trees().items()
        if not name.startswith(("screens/", "project/"))
        for one in strings_in(tree)
        if re.fullmatch(rf"({kinds})\.(?!db$|ogg$|json$|py$)[a-z_]+", one)
    }
    assert "turn.agent" in named
    assert named - schema["events"].keys() == set()


def test_no_path_is_used_outside_a_route():
    spelt = {
        (name, one)
        for name, tree in trees().items()
        for one in strings_in(tree)
        if re.search(r"/v1/[a-z]|/\.well-known", one)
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
