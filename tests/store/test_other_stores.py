"""Which of this computer's stores belong to the org in use."""

import pytest

from pinecall_tui.core.credentials import Credentials
from pinecall_tui.store.files import Store, remember_identity
from pinecall_tui.store.other_stores import ownership_of

HERE, THERE = "http://127.0.0.1:9", "http://127.0.0.1:7"


@pytest.mark.parametrize(
    ("org", "its_url", "is_ours"),
    [("org_1", THERE, True), ("default", HERE, True), ("default", THERE, False)],
)
def test_two_gateways_default_orgs_are_not_taken_for_one(org, its_url, is_ours):
    old = remember_identity(Credentials(its_url, "pc_1", "a test"), {"org": org, "key_id": "k_1"})
    new = remember_identity(Credentials(HERE, "pc_2", "a test"), {"org": org, "key_id": "k_2"})
    whose = ownership_of(Store.of(its_url, old), HERE, new, shares_a_case=False)
    assert (whose.is_same_org, whose.is_own) == (is_ours, is_ours)
