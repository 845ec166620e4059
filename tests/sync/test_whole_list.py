"""The whole list is saved as it streams, and believed only once it has ended."""

import json
import sqlite3
from contextlib import closing

import httpx
import pytest

from pinecall_tui.core.errors import GatewayProblem
from pinecall_tui.store import documents, inbox
from pinecall_tui.sync.whole_list import pull_whole_list
from tests.support.sessions import made_case, offline_session

WHOLE = json.dumps({"cases": [made_case(number).wire for number in range(2, 6)], "pending": 4})


@pytest.fixture
def context(monkeypatch):
    monkeypatch.setattr("pinecall_tui.gateway.cases._CASES_A_BATCH", 2)
    return offline_session(made_case(1)).sync_context


def pull(context, pieces):
    context.gateway.connection.send = lambda request: httpx.Response(
        200, content=(piece.encode() for piece in pieces), request=request
    )
    return pull_whole_list(context)


def dropped():
    yield WHOLE
    raise httpx.ReadError("reset")


@pytest.mark.parametrize(
    "pieces",
    [[WHOLE[:-1]], [WHOLE[:-40]], [WHOLE, "<html>"], ['{"cases": []}'], dropped()],
    ids=["last byte", "last case", "more after it", "no count", "dropped"],
)
def test_a_list_that_did_not_end_well_erases_nothing(context, pieces):
    with pytest.raises(GatewayProblem):
        pull(context, pieces)
    assert inbox.case_by_id(context.store, "case_1")
    assert context.store.fetched_at(documents.WHOLE_LIST) is None


def test_cases_are_saved_as_they_come_and_others_may_write_meanwhile(context):
    cached = set()

    def slowly():
        for at in range(0, len(WHOLE), 50):
            with closing(sqlite3.connect(context.store.cache.path, timeout=0)) as other:
                other.execute("begin immediate")
            cached.add(len(inbox.ids_with_status(context.store)))
            yield WHOLE[at : at + 50]

    assert pull(context, slowly())
    assert {1, 3} <= cached
    assert inbox.ids_with_status(context.store) == {f"case_{number}" for number in range(2, 6)}
