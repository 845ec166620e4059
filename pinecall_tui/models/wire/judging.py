"""A finished call that was checked again."""

from typing_extensions import TypedDict


class CheckVerdict(TypedDict):
    check: str
    status: str
    detail: str


class Checked(TypedDict):
    passed: bool
    verdicts: list[CheckVerdict]


class Judged(TypedDict, total=False):
    passed: bool | None
