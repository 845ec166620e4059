from pinecall_tui.store.nightly import in_nightly, nightly_size
from tests.support.sessions import made_case, offline_session


def test_the_nightly_is_the_approved_cases_that_are_not_held_out():
    played = made_case(1, status="approved")
    cases = [played, made_case(2, status="approved", held_out=True), made_case(3)]
    store, names = offline_session(*cases).store, [case.name for case in cases]
    assert (nightly_size(store, "front-desk"), nightly_size(store, "another")) == (1, 0)
    assert in_nightly(store, "front-desk", names) == {played.name}
    assert in_nightly(store, "front-desk", names[1:]) == set()
