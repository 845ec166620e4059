import time

import pytest

from pinecall_tui.models.calls.call import Call
from pinecall_tui.store import erasure, inbox, writes
from tests.support.sessions import files_containing, made_case, offline_session

TOOL = {"name": "book_visit", "arguments": {"who": "Zebulonia"}, "speech_id": "s"}
TURN = {"text": "Of course. We will call you tomorrow, Zebulonia.", "speech_id": "s"}


def stored(reason, seqs):
    case = made_case(1, broke=[{"judge": "grounded", "reason": reason}])
    store = offline_session(case).store
    judgment = {"name": "grounded", "verdict": "broken", "evidence": {"seqs": seqs}}
    log = [("tool.call", TOOL), ("turn.agent", TURN), ("call.score", {"judges": [judgment]})]
    entries = [{"seq": seq, "type": kind, "data": data} for seq, (kind, data) in enumerate(log, 1)]
    writes.save_call(store, Call("call_1", "production", entries))
    return store, case


def what_broke(store):
    [case] = inbox.cases_at(store, inbox.seqs_with_status(store, "pending")).values()
    return case.what_broke


@pytest.mark.parametrize(
    ("reason", "seqs", "shown"),
    [
        ("book_visit ran before a yes.", [2], 'book_visit(who="Zebulonia")'),
        ("It promised a call tomorrow.", [2], "“We will call you tomorrow, Zebulonia.”"),
        ("Rude.", [2], "“Of course. We will call you tomorrow, Zebulonia.”"),
        ("It never said that it is an AI.", [], "It never said that it is an AI."),
    ],
)
def test_a_row_has_the_cited_tool_or_sentence_or_else_the_reason(reason, seqs, shown):
    store, case = stored(reason, seqs)
    writes.save_cases(store, [type(case).from_wire(case.wire | {"held_out": True})], time.time())
    assert what_broke(store) == shown


def test_the_cited_words_go_with_their_call():
    store, _ = stored("book_visit ran before a yes.", [2])
    assert "Zebulonia" in what_broke(store)
    erasure.erase_calls(store, ["call_1"])
    assert what_broke(store) == "book_visit ran before a yes."
    assert files_containing(store, "ebulonia") == []
