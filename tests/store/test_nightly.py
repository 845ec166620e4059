from pinecall_tui.store.nightly import nightly_names
from tests.support.sessions import made_case, offline_session


def test_the_nightly_is_the_approved_cases_that_are_not_held_out():
    played = made_case(1, status="approved")
    store = offline_session(
        played, made_case(2, status="approved", held_out=True), made_case(3)
    ).store
    assert nightly_names(store, "front-desk") == {played.name}
    assert nightly_names(store, "another") == set()
