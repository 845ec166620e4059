"""The Memory screen."""

from tests.cli.memory.test_memory import MARTA, history, teach_marta
from tests.support.pilot import open_app
from tests.support.sessions import files_containing
from tests.support.waiting import until


def looked_up(proxy):
    paths = [path for method, path in proxy.requests if method == "GET" and "/contacts/" in path]
    return [path.split("/")[3] for path in paths]


async def test_browse_search_end_and_forget(org, proxy, monkeypatch):
    teach_marta(org)
    for contact, allergy in (("passed-by", "latex"), ("newest", "pollen")):
        org.chat(f"I am allergic to {allergy}.", contact=contact)
        until(lambda contact=contact: history(org, contact))
    monkeypatch.setattr("pinecall_tui.gateway.memory.PAGE_SIZE", 3)
    monkeypatch.setattr("pinecall_tui.screens.memory.screen.REST_S", 0.1)
    opening = {"agent": "front-desk"}
    async with open_app(org, url=proxy.url, size=(80, 24), **opening) as user:
        user.burst("8")
        await user.sees("Contacts 3 ", "● Allergic to pollen.", "allergies, preferences · never")
        assert any("/memory?" in path and "after=" in path for _, path in proxy.requests)
        screen = user.app.screen
        screen.rows.move_by(1)
        screen.rows.move_by(1)
        await user.sees("● Prefers evenings.", "○ Prefers mornings. preferences · superseded 2")
        assert looked_up(proxy) == ["newest", "%2B34600000001"]

        screen.set_search("penicillin")
        await user.sees("Contacts 1 ", "look up as a contact", "2 current facts")
        assert "penicillin" not in looked_up(proxy)
        user.burst("x")
        await user.sees(f"End a fact about {MARTA}", "in production")
        user.burst("enter")
        await user.sees("1 current fact, 2 superseded")
        user.burst("X")
        await user.sees(f"Forget {MARTA}", "3 facts will be erased")
        assert sum(fact["invalidated_at"] is None for fact in history(org)) == 1
        user.burst("y")
        await user.sees("The gateway still has the facts in")
        user.burst("escape")
        await user.sees(f"Forgot 3 facts about {MARTA}", "Nothing is remembered about")
        assert history(org) == []

        screen.set_search("nobody")
        await user.sees("Press enter to look this up")
        user.burst("enter")
        await user.sees("Nothing is remembered about nobody", "nobody no current fact")
        proxy.go_offline()
        await user.sees("Memory needs the gateway")
        user.burst("s")
        await user.until(lambda: getattr(user.app.screen, "knob", None) == "memory")

    assert files_containing(user.context.store, "front-desk")
    for remembered in ("Allergic to", "Prefers "):
        assert files_containing(user.context.store, remembered) == []


async def test_a_caller_without_facts_is_listed_and_read_only_when_asked(org, proxy):
    org.hold(env="production")
    async with open_app(org, url=proxy.url, agent="front-desk") as user:
        await user.press("8")
        await user.sees("Nothing is remembered in production", "switches the agent")
        org.chat("Good morning.", contact="quiet")
        await user.press("5")
        await user.sees("All 1")
        await user.press("8")
        await user.sees("quiet no current fact 1", "1 recent call")
        assert looked_up(proxy) == []
        await user.press("enter")
        await user.sees("Nothing is remembered about quiet")


async def test_a_role_without_memory_is_told_why(org, proxy):
    async with open_app(org, url=proxy.url, key=org.qa) as user:
        user.burst("8")
        await user.sees("Memory cannot be read", "lacks the memory permission")
        assert "lacks the memory" in user.app.screen.why_not("forget")
    assert [path for _, path in proxy.requests if "memory" in path] == []
