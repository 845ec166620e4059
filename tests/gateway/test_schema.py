"""Every route that we declare, against the running gateway's own OpenAPI schema."""

import importlib
import pkgutil
import typing

from pydantic import BaseModel

import pinecall_tui.gateway
from pinecall_tui.gateway.route import Route


def declared_routes():
    package = pinecall_tui.gateway
    for found in pkgutil.iter_modules(package.__path__):
        module = importlib.import_module(f"{package.__name__}.{found.name}")
        yield from (one for one in vars(module).values() if isinstance(one, Route))


def fields_of(schema, node):
    """The properties of an object, through references, unions, lists and maps."""
    if "$ref" in node:
        return fields_of(schema, schema["components"]["schemas"][node["$ref"].rpartition("/")[2]])
    inner = [*node.get("anyOf", ()), *node.get("oneOf", ())]
    inner += [node.get("items"), node.get("additionalProperties")]
    found = dict(node.get("properties", {}))
    for one in inner:
        found |= fields_of(schema, one) if isinstance(one, dict) else {}
    return found


def models_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in typing.get_args(annotation):
        yield from models_in(inner)


def unknown_fields(schema, node, model, path=""):
    theirs = fields_of(schema, node)
    for name, field in model.model_fields.items():
        if (key := field.alias or name) not in theirs:
            yield path + key
        else:
            for inner in models_in(field.annotation):
                yield from unknown_fields(schema, theirs[key], inner, f"{path}{key}.")


def json_of(described):
    return described.get("content", {}).get("application/json", {}).get("schema", {})


def faults_of(schema, route):
    if (operation := schema["paths"].get(route.path, {}).get(route.method.lower())) is None:
        return ["the route"]
    query = {one["name"] for one in operation.get("parameters", ()) if one["in"] == "query"}
    body = fields_of(schema, json_of(operation.get("requestBody", {})))
    reply = next(json_of(one) for code, one in operation["responses"].items() if code < "300")
    return [
        *(f"?{name}" for name in route.query if name not in query),
        *(f"body.{name}" for name in route.body if name not in body),
        # A few routes answer in more than one media type, and describe none.
        *(unknown_fields(schema, reply, route.reply) if route.reply and reply else ()),
    ]


def test_every_route_and_field_that_we_use_is_in_the_schema(gateway):
    schema = gateway.http.get(f"{gateway.url}/openapi.json").json()
    faults = {f"{one.method} {one.path}": faults_of(schema, one) for one in declared_routes()}
    assert len(faults) > 25
    assert {route: found for route, found in faults.items() if found} == {}
    assert faults_of(schema, Route("GET", "/v1/evals/cases", query=("page",))) == ["?page"]
