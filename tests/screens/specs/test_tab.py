"""The Specs tab, with the real gateway and agent, and the scripted judge."""

import json
import re
import threading

import pytest

from pinecall_tui.store.specs import spec_results
from tests.support.pilot import open_app

TO_SPECS = ("3", "right_square_bracket")
TESTS = "agents/front-desk/test"


@pytest.fixture
def gate(judge_server, monkeypatch):
    """While it is clear, the judge ponders Thursday's free times: a call can be seen half-way."""
    import anthropic  # noqa: F401  (on a thread, the pilot's polling makes this many times slower)

    is_open, answer = threading.Event(), judge_server.answer

    def answer_when_open(request):
        if "thursday 15:00" in json.dumps(request.body["messages"]):
            is_open.wait()
        return answer(request)

    monkeypatch.setattr(judge_server, "answer", answer_when_open)
    yield is_open
    is_open.set()


def steady(user):
    """The two panes, without the time and the tokens."""
    panes = "\n".join(user.screen.splitlines()[2:-2])
    return re.sub(r"[\d.]+ s · .* out *", lambda found: "…".ljust(len(found[0])), panes)


@pytest.fixture
def specs(project):
    """The project's folder of specs, with a file that cannot be read added to it."""
    folder = project / TESTS / "specs"
    (folder / "wrong.spec.yaml").write_text("agent: front-desk\ntimeout: soon\nworkflow: Hello\n")
    return folder


async def test_a_wrong_spec_file_is_listed_with_the_line_at_fault(org, specs):
    async with open_app(org, agent="front-desk", size=(80, 24)) as user:
        await user.press(*TO_SPECS)
        await user.sees("[Specs]", "greets · not played", "wrong ! wrong file")
        await user.press("G")
        await user.sees(f"{TESTS}/specs/wrong.spec.yaml, line 2")


async def test_specs_play_live_stop_and_open_offline(org, specs, gate, proxy, ageless, snapshot):
    options = {"url": proxy.url, "agent": "front-desk", "size": (80, 24)}
    async with open_app(org, **options) as user:
        await user.press(*TO_SPECS)
        await user.sees("greets · not played")
        await user.press("j", "a")
        await user.sees("Play 4 specs?", "anthropic/", "The gateway judges", "is wrong: wrong")
        await user.press("y")
        await user.sees("books-a-visit ◌ playing", "caller Anything on Thursday?", "free_slots(")
        await user.sees("greets ✓ passed", "booking ✗ failed", "invents-no-price ✗ failed")
        await user.press("x")
        await user.sees("1 of 4 specs passed, 1 stopped", "books-a-visit ! stopped")
        gate.set()
        await user.press("s")
        await user.sees("Only a conversation that passed")
        await user.press("r")
        await user.sees("1 of 1 spec passed. Judge's tokens", "play 2 of 2", "tokens in")

        gate.clear()
        user.burst("r")
        await user.sees("books-a-visit ◌ playing", "free_slots(")
        call = user.app.screen.specs.result.call
    assert org.api()("GET", f"/v1/calls/{call}/state")["state"]["end_reason"] == "caller_hung_up"

    proxy.go_offline()
    (specs / "invents-no-price.spec.yaml").unlink()
    (specs / "greets.spec.yaml").touch()
    async with open_app(org, ready="offline", **options) as user:
        await user.press(*TO_SPECS)
        await user.sees("books-a-visit ! stopped", "greets ✓ passed, edited")
        await user.press("j", "h")
        await user.sees("play 2 of 3", "book_visit(")
        assert steady(user) == snapshot
        await user.press("G")
        await user.sees("price.spec.yaml is not among")
        await user.press("r")
        await user.sees("never queued")


async def test_a_passed_spec_is_saved_as_a_golden_that_plays_without_the_judge(
    org, project, judge_server
):
    for file in (project / TESTS / "goldens").iterdir():
        file.unlink()
    for file in (project / TESTS / "specs").iterdir():
        if not file.name.startswith(("books-a-visit.", "greets.")):
            file.unlink()
    async with open_app(org, agent="front-desk", size=(80, 24)) as user:
        await user.press(*TO_SPECS)
        await user.sees("greets · not played")
        await user.press("a")
        await user.sees("Play 2 specs?")
        await user.press("y")
        await user.sees("2 of 2 specs passed")
        asked_of_judge = len(judge_server.requests)

        await user.press("s")
        await user.sees("Saved agents/front-desk/test/goldens/spec-books-a-visit.json")
        file = project / TESTS / "goldens/spec-books-a-visit.json"
        saved = file.read_text()
        steps = [turn["then"] for turn in json.loads(saved)["turns"]]
        assert steps == [[{"tool": "free_slots"}], [{"tool": "book_visit"}]]
        file.write_text("my own")
        await user.press("s")
        await user.sees("Replace the golden?")
        assert file.read_text() == "my own"
        await user.press("y")
        assert file.read_text() == saved
        await user.press("j", "s")
        await user.sees("No tool ran")
        user.burst("enter", "o")
        greeted = next(r for r in spec_results(user.context.store, "sandbox") if "greets" in r.file)
        await user.sees(greeted.call, "caller Good morning.")
        user.burst("escape", "left_square_bracket", "r")
        await user.sees("Goldens 2 of 2")
        await user.press("enter")
        await user.sees("front-desk: ✓ 2/2 held")
        assert len(judge_server.requests) == asked_of_judge


async def test_a_voice_spec_plays_only_once_writing_is_chosen(org, judge_server, tmp_path):
    org.hold()
    (tmp_path / "specs").mkdir()
    (tmp_path / "specs/hi.spec.yml").write_text(
        'agent: front-desk\nmode: voice\nworkflow: Say "Hi"'
    )
    async with open_app(org, agent="front-desk", project=tmp_path) as user:
        await user.press(*TO_SPECS)
        await user.sees("hi · not played")
        await user.press("r")
        await user.sees("Specs cannot be spoken", "Play in writing")
        await user.press("w")
        await user.sees("Who will answer")
        await user.press("enter")
        await user.sees("1 of 1 spec passed", "was played in writing")


async def test_production_asks_first_and_new_files_are_found(org, judge_server, tmp_path):
    org.hold(env="production")
    async with open_app(org, agent="front-desk", env="production", project=tmp_path) as user:
        await user.press(*TO_SPECS)
        await user.sees("No spec here")
        (tmp_path / "specs").mkdir()
        (tmp_path / "specs/hi.spec.yml").write_text('agent: front-desk\nworkflow: 1. Say "Hi"\n')
        user.burst("left_square_bracket", "right_square_bracket")
        await user.sees("hi · not played", "judge anthropic/")
        await user.press("r")
        await user.sees("Play 1 spec in production?", "run for real")
        assert not judge_server.requests
        await user.press("y")
        await user.sees("Who will answer")
        await user.press("enter")
        await user.sees("1 of 1 spec passed")
        assert spec_results(user.context.store, "production")[0].has_passed
