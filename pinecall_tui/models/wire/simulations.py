"""A simulated call that was placed."""

from typing_extensions import TypedDict


class Placed(TypedDict):
    call: str
