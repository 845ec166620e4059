"""What a gateway says of itself."""

from typing_extensions import TypedDict


class About(TypedDict):
    version: str
