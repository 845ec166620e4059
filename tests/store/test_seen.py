import time

from pinecall_tui.store import seen, writes
from tests.support.sessions import made_case, offline_session

CASES = [
    made_case(1),
    made_case(2),
    made_case(3, agent="billing"),
    made_case(4, status="approved"),
]


def test_only_a_waiting_case_is_unseen_and_only_until_it_is_marked():
    store = offline_session(*CASES).store
    assert seen.unseen_ids(store) == {"case_3", "case_2", "case_1"}
    seen.mark_seen(store, ["case_2"])
    assert seen.unseen_ids(store) == {"case_3", "case_1"}


def test_what_was_seen_and_when_outlive_the_cache():
    store = offline_session(*CASES).store
    assert seen.last_looked(store) is None
    seen.mark_seen(store, ["case_2"])
    seen.mark_looked(store)
    store.cache.path.unlink()
    store.prepare()
    writes.save_cases(store, CASES, time.time())
    assert seen.unseen_ids(store) == {"case_3", "case_1"}
    assert seen.last_looked(store) is not None
