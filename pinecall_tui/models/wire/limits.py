"""The org's quotas."""

from typing_extensions import TypedDict


class Limit(TypedDict):
    limit: int | None
    used: float


class Limits(TypedDict):
    concurrent_calls: Limit
