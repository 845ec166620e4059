"""The Monitors screen and the bell, with monitors that the real gateway fires."""

import asyncio

from pinecall_tui.store import alerts
from pinecall_tui.store.monitors import cached_monitors
from pinecall_tui.store.series import cached_days
from pinecall_tui.sync.monitors import alert_new_firings, pull_monitors
from tests.cli.test_monitors import stored
from tests.support import lines
from tests.support.pilot import open_app
from tests.support.sessions import session_at
from tests.support.waiting import until


def fire_a_monitor(org):
    rule = {"name": "earlier", "metric": "calls", "above": True, "threshold": 0}
    org.api(env="production")("POST", "/v1/monitors", rule)
    org.chat(lines.GROUNDED)
    until(lambda: stored(org, "production")[0]["fired_on"])


def test_reading_a_fired_monitor_again_writes_nothing(org):
    fire_a_monitor(org)
    session = session_at(org.url, org.admin)
    session.store.prepare()
    empty = session.store.cache.stamp()
    assert pull_monitors(session.sync_context, "production")
    before = session.store.cache.stamp()
    assert not pull_monitors(session.sync_context, "production")
    assert session.store.cache.stamp() == before != empty


async def test_a_firing_notifies_once(org, proxy):
    fire_a_monitor(org)
    async with open_app(org, url=proxy.url, env="production", size=(80, 24)) as user:
        sync_context, store = user.context.session.sync_context, user.context.store
        await user.press("7")
        await user.sees("earlier", "✗ 1", "Last fired 20", "┤")
        assert alert_new_firings(sync_context, "production") == [] == alerts.unseen_alerts(store)
        await user.press("n", "enter")
        await user.sees("Threshold")
        user.burst(*"99", "enter")
        await user.sees("write 0.99")
        user.burst("backspace", "backspace", *"0.99", "enter")
        await user.sees("Add held_rate to production?")
        proxy.answer(409, {"detail": "the list is locked"}, method="POST", times=1)
        await user.press("y")
        await user.sees("Not added", "the list is locked", "0.99")
        await user.press("enter", "y")
        await user.sees("Added held_rate", "below 99%", "never")
        await user.press("1")
        await asyncio.to_thread(org.chat, lines.GROUNDED)
        await user.sees("🔔 1", "held_rate fired in production", "below 99% over 7 days")
        # As a second instance would.
        assert not pull_monitors(sync_context, "production")
        assert not any(
            "held_rate" in sentence for sentence in alert_new_firings(sync_context, "production")
        )

    proxy.go_offline()
    async with open_app(
        org, url=proxy.url, env="production", size=(160, 48), ready="○ offline"
    ) as user:
        await user.click("🔔")
        await user.sees("Monitors in production", "held_rate", "Last fired", "┤")
        await user.sees_no("🔔")
        assert not user.app._notifications and not alerts.unseen_alerts(store)
        proxy.go_online()
        user.context.with_sync(lambda sync: sync.nudge("waiting"))
        await user.sees("● live", "✗ earlier 2 above 0", "v1 front-desk")
        fired = cached_monitors(store, "production")[1]
        assert fired.rule.value_of(cached_days(store, "production", None)) == fired.fired_value
        await user.press("j")
        await user.press("x")
        await user.sees("Delete held_rate from production?")
        await user.press("y")
        await user.sees("Deleted held_rate")
        assert [monitor["name"] for monitor in stored(org, "production")] == ["earlier"]


async def test_an_edit_replaces_the_monitor_and_a_refused_one_loses_nothing(org, proxy):
    def thresholds():
        return [monitor["threshold"] for monitor in stored(org, "sandbox")]

    async with open_app(org, url=proxy.url, key=org.developer, size=(80, 24)) as user:
        await user.press("7")
        await user.sees("No monitors in sandbox yet", "n adds one", "spend_usd what the calls cost")
        await user.press("n", "enter")
        await user.sees("Threshold")
        user.burst(*"0.9", "enter")
        await user.sees("? held_rate", "below 90%", "no data to draw")
        await user.press("e")
        await user.sees("Edit held_rate in sandbox")
        proxy.answer(409, {"detail": "the list is locked"}, method="POST", times=1)
        user.burst(*"0.95", "enter")
        await user.sees("Not saved", "0.95")
        assert thresholds() == [0.9]
        await user.press("enter")
        await user.sees("Saved held_rate", "below 95%")
        assert thresholds() == [0.95]
        await user.press("e")
        await user.sees("Edit held_rate in sandbox")
        proxy.answer(409, {"detail": "the list is locked"}, method="DELETE", times=1)
        user.burst("end", "5", "enter")
        await user.sees("the old held_rate may still be there")
        assert sorted(thresholds()) == [0.95, 0.955]
