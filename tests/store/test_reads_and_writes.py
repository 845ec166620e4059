import inspect
import time

import pytest

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.query import parse_query
from pinecall_tui.store import calls, documents, erasure, inbox, writes
from tests.support.sessions import files_containing, made_call, made_case, offline_session


def made_group(status="pending"):
    wire = {"id": "grp_grounded", "agent": "front-desk", "judge": "grounded", "cause": "No price."}
    return Group.from_wire(wire | {"status": status, "since": 1.0, "cases": 1})


def test_every_read_finds_its_rows_in_the_schema():
    store = offline_session(made_case(1), made_case(2)).store
    score = {"seq": 2, "type": "call.score", "data": {"passed": True}}
    writes.save_call(store, Call("call_1", "production", [*made_call(1, "Ninety.").entries, score]))
    recall = {"seq": 1, "type": "memory.ops", "data": {"ops": [{"facts": [{"text": "Tall."}]}]}}
    writes.save_call(store, Call("call_9", "sandbox", [recall]))
    writes.save_groups(store, [made_group()], time.time(), is_all=True)
    writes.save_document(store, "kind", "key", [1])
    seq = inbox.seqs_with_status(store, "pending")[0]
    arguments = {
        "store": store,
        "status": "pending",
        "agent": "front-desk",
        "name": "name-1",
        "query": parse_query("much judge:gro"),
        "field": "judge",
        "moment": 0,
        "mentioning": "grounded",
        "seq": seq,
        "seqs": [seq],
        "limit": 5,
        "cases": [made_case(1)],
        "ids": ["case_1"],
        "case_id": "case_1",
        "group_id": "grp_grounded",
        "call": "call_1",
        "call_id": "call_1",
        "call_ids": ["call_9"],
        "kind": "kind",
        "key": "key",
    }
    reads = [
        read
        for module in (calls, documents, inbox)
        for name, read in inspect.getmembers(module, inspect.isfunction)
        if read.__module__ == module.__name__ and not name.startswith("_")
    ]
    assert len(reads) > 20
    for read in reads:
        names = [name for name in inspect.signature(read).parameters if name != "other_ids"]
        assert read(**{name: arguments[name] for name in names}), read


def test_cases_born_in_one_instant_are_all_kept():
    store = offline_session(made_case(1, created_at=5.0), made_case(2, created_at=5.0)).store
    writes.save_cases(store, [made_case(3, created_at=5.0)], time.time())
    assert len(inbox.all_cases(store)) == 3


def test_a_stale_reply_neither_overwrites_nor_erases_a_newer_row():
    store = offline_session(made_case(1)).store
    asked_at = time.time() - 1
    writes.save_cases(store, [made_case(1, status="approved")], time.time())
    writes.save_groups(store, [made_group("approved")], time.time(), is_all=True)
    writes.save_cases(store, [made_case(1)], asked_at)
    erasure.erase_cases(store, ["case_1"], asked_at)
    writes.save_groups(store, [made_group()], asked_at, is_all=True)
    writes.save_groups(store, [], asked_at, is_all=True)
    assert inbox.case_by_id(store, "case_1").status == "approved"
    assert inbox.group_by_id(store, "grp_grounded").status == "approved"


def test_a_stale_reply_does_not_bring_back_what_was_erased():
    case = made_case(1, "I am Zebulonia")
    store = offline_session(case).store
    asked_at = time.time() - 1
    erasure.erase_cases(store, [case.id], time.time())
    writes.save_cases(store, [case], asked_at)
    writes.save_call(store, made_call(1, "Hello Zebulonia"), asked_at)
    assert files_containing(store, "ebulonia") == []


def test_an_erased_call_leaves_the_index_of_a_case_that_stays():
    store = offline_session(made_case(1)).store
    writes.save_call(store, made_call(1, "Hello Zebulonia. " * 2000))
    assert inbox.search_cases(store, parse_query("zebulonia"))
    erasure.erase_calls(store, ["call_1"])
    assert files_containing(store, "ebulonia") == []
    assert inbox.search_cases(store, parse_query("much"))


def test_a_call_stays_until_its_last_case_goes():
    store = offline_session(made_case(1), made_case(2, source_call="call_1")).store
    writes.save_call(store, made_call(1, "Hello Zebulonia."))
    erasure.erase_cases(store, ["case_1"], time.time())
    assert calls.has_call(store, "call_1")
    erasure.erase_cases(store, ["case_2"], time.time())
    assert files_containing(store, "ebulonia") == []


def test_a_golden_of_a_newer_shape_is_stored():
    golden = {"turns": [{"say": "Hello"}], "memory": [{"text": "likes mornings"}]}
    store = offline_session(made_case(1, golden=golden, name="odd \ud800")).store
    assert len(inbox.search_cases(store, parse_query("mornings"))) == 1


SAID = [
    "¿CUÁNTO cuesta una limpieza?",
    "كَمْ سعر التنظيف؟",
    "请问洗牙多少钱",
    "my tooth🦷hurts 👍🏽",
    "Call me on +34600000001",
    "A quina és l'hora?",
    'She said "NEAR(a b)" AND [bold] left \x1b[31m',
]
FOUND = {
    "cuanto": [0],
    "CuÁn limp": [0],
    "كم": [1],
    "التنظيف": [1],
    "洗牙": [2],
    "牙洗": [],
    "🦷": [3],
    "👍": [3],
    "+34600000001": [4],
    "34600": [4],
    "l'hora": [5],
    "l’hora": [5],
    '"she said"': [6],
    '"said she"': [],
    '"she sa': [6],
    "NEAR(a": [6],
    "AND": [6],
    "[bold]": [6],
    "cuesta OR tooth": [],
    "cuesta NOT tooth": [],
    '"words:cuesta"': [],
    "-^{cuesta}*": [0],
    "'; drop table cases; --": [],
    "cuesta\0\ud800": [0],
    "ninety": [0],
    "backs cuesta": [0],
    "judge:cons": [7],
    "agent:billing": [7],
    "agent:billing cuesta": [],
    "env:sandbox source:simulation group:grp_consent": [7],
    "status:nightly": [7],
    '* ( judge: "': [7, 6, 5, 4, 3, 2, 1, 0],
}


@pytest.mark.parametrize("order", ["call first", "case first"])
def test_search_takes_any_script_and_any_punctuation_as_words(order):
    changes = {"agent": "billing", "status": "approved", "source_env": "sandbox"}
    cases = [made_case(number, line) for number, line in enumerate(SAID)]
    cases.append(made_case(7, judge="consent", source="simulation", **changes))
    store = offline_session(*(cases if order == "case first" else [])).store
    writes.save_call(store, made_call(0, "Ninety euros."))
    writes.save_cases(store, cases, time.time())

    def found(typed):
        return [int(case.id[5:]) for case in inbox.search_cases(store, parse_query(typed))]

    assert {typed: found(typed) for typed in FOUND} == FOUND
