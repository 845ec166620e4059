from pinecall_tui.store import inbox
from tests.support.sessions import made_case, offline_session


def test_a_headline_picked_out_by_sqlite_is_the_whole_cases():
    two = [{"judge": "consent"}, {"judge": "promises"}]
    cases = [
        made_case(1, 'Half a pair \ud83d, a "quote" and mañana', broke=two),
        made_case(2, golden={"turns": [{"event": {"name": "rang"}}, {"say": "Hello?"}]}),
        made_case(3, golden={}, broke=None, status="approved"),
    ]
    store = offline_session(*cases).store
    found = sorted(inbox.headlines(store, status=None, agent=None))
    assert found == [case.headline for case in cases]
    assert [(headline.judge, headline.judges, headline.what_broke) for headline in found] == [
        ("consent", 2, cases[0].opening_line),
        ("grounded", 1, cases[1].broke[0].reason),
        (None, 0, cases[2].name),
    ]
    assert inbox.headlines(store, status="approved", agent="front-desk") == found[2:]

    with store.cache.transaction() as connection:
        connection.execute("update cases set body = '{\"name' where id = 'case_1'")
    assert inbox.headlines(store, status=None, agent=None) == []
    assert store.cache.is_damaged
