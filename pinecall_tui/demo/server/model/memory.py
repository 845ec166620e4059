"""Memory's part: what to remember of a call, and embeddings to find it again by."""

import json
import re
import zlib

from .messages import find

DIMENSIONS = 1024


def extract_facts(request: str) -> str:
    """A caller's allergies add up; a new preference replaces the old one."""
    said = " ".join(re.findall(r"^user: (.*)$", request, re.MULTILINE))
    changes = []
    if allergy := find(r"allergic to (\w+)", said):
        changes.append({"op": "add", "text": f"Allergic to {allergy[1]}.", "category": "allergies"})
    if liking := find(r"prefer (\w+)", said):
        old = find(r"(?m)^- (\S+) .*Prefers ", request)
        operation = {"op": "update", "of": old[1]} if old else {"op": "add"}
        changes.append({**operation, "text": f"Prefers {liking[1]}.", "category": "preferences"})
    return json.dumps([change for change in changes if change["text"] not in request])


def embed(text: str) -> list[float]:
    """Word stems hashed into buckets: texts that share words are near each other."""
    vector = [0.1] + [0.0] * (DIMENSIONS - 1)
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word[:5].encode()) % DIMENSIONS] += 1.0
    return vector
