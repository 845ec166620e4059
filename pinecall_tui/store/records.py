"""What saving and erasing share: how a row is written, and which of two is the newer."""

import itertools
import json
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from pinecall_tui.models.cases.case import Group
from pinecall_tui.store.schema.tables import GroupRecord

T = TypeVar("T")
# Short transactions, so that a long sync never blocks another writer.
_ROWS_A_WRITE = 500


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(itertools.islice(rest, _ROWS_A_WRITE)):
        yield batch


def body_of(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def is_newer(written_at: float, asked_at: float) -> bool:
    """A row dated in the future is from before the clock was set back, and protects nothing."""
    return asked_at < written_at <= time.time()


def group_record(group: Group) -> GroupRecord:
    return GroupRecord(
        id=group.id,
        agent=group.agent,
        status=group.status,
        since=group.since,
        body=body_of(group.wire),
        written_at=time.time(),
    )
