from contextlib import closing

from pinecall_tui.actions.ship.start import plan_start, start
from pinecall_tui.store.ship import cached_status
from pinecall_tui.sync import ship
from tests.support.callers import AGENT, Corners
from tests.support.sessions import session_at


def test_a_colleagues_canary_is_cached_and_only_then_polled(org, proxy):
    Corners(org).save("yours", knowledge="New.")
    with (
        closing(session_at(org.url, org.admin)) as ana,
        closing(session_at(proxy.url, org.lead)) as dana,
    ):
        dana.store.prepare()
        ship.pull_ship(dana.sync_context, AGENT)
        proxy.requests.clear()
        assert not ship.pull_canaries(dana.sync_context) and proxy.requests == []

        start(ana, plan_start(ana, AGENT))
        assert ship.pull_ship(dana.sync_context, AGENT)
        assert not ship.pull_canaries(dana.sync_context)
        org.chat("Hello")
        assert ship.pull_canaries(dana.sync_context)
        status = cached_status(dana.store, AGENT)
    calls = status.comparison.control_calls + status.comparison.candidate_calls
    assert (status.state, calls) == ("running", 1)
