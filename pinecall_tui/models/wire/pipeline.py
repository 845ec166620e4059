"""The models that the gateway offers an agent."""

from typing_extensions import TypedDict


class Pipeline(TypedDict, total=False):
    # Under `stage/provider`.
    models: dict[str, list[str]]
