"""The models that the gateway offers an agent."""

from typing import NotRequired

from typing_extensions import TypedDict


class Stage(TypedDict):
    vendor: str
    model: NotRequired[str | None]


class Provider(TypedDict):
    name: str
    does: list[str]
    ready: bool


class Pipeline(TypedDict, total=False):
    # What the agent's next call would run on.
    hears: Stage
    decides: Stage
    speaks: Stage
    providers: list[Provider]
    # Each stage's vendor, where nothing names one.
    defaults: dict[str, str]
    # Under `stage/provider`: those on offer, and the one that runs where none is named.
    models: dict[str, list[str]]
    runs: dict[str, str]
