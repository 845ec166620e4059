"""Pairing with a browser, and the orgs of a key."""

from typing import NotRequired

from typing_extensions import TypedDict


class Opened(TypedDict):
    code: str


class Collected(TypedDict, total=False):
    key: str | None


class OrgRow(TypedDict):
    org: str
    slug: NotRequired[str | None]
    here: NotRequired[bool]


class Orgs(TypedDict):
    orgs: list[OrgRow]


class Exchanged(TypedDict):
    key: str
