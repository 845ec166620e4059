"""Run by the gateway's own Python: the shapes that its OpenAPI schema leaves out, as JSON."""

import json
import re
from pathlib import Path

import pinecall_runtime
from pinecall_runtime.wire.base import Entry
from pinecall_runtime.wire.events import EVENTS
from pydantic.json_schema import models_json_schema

SOURCE = Path(pinecall_runtime.__file__).parent

models = [(model, "serialization") for model in dict.fromkeys([Entry, *EVENTS.values()])]
places, described = models_json_schema(models, ref_template="#/components/schemas/log.{model}")
chat = (SOURCE / "calls/endpoints/chat.py").read_text()
# Importing this one would load the whole gateway.
page = re.search(
    r"(?s)class LogPage\b.*?\n\n\n", (SOURCE / "calls/schemas/__init__.py").read_text()
)
shapes = {
    "schemas": {f"log.{name}": schema for name, schema in described["$defs"].items()},
    "entry": places[Entry, "serialization"],
    "events": {name: places[model, "serialization"] for name, model in EVENTS.items()},
    "page": re.findall(r"(?m)^    (\w+):", page[0]),
    "chat": {
        "path": re.search(r'websocket\("(.+?)"', chat)[1],
        "query": re.findall(r'query_params\.get\("(\w+)"', chat),
        "frame": re.findall(r'\bdata\.get\("(\w+)"', chat),
    },
}
print(json.dumps(shapes))
