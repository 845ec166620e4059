"""Past results of specs: whole, bounded, and without the words of an erased call."""

from dataclasses import replace

from pinecall_tui.models.specs.spec import FAILED, SpecResult, Tokens, ToolUse, Turn
from pinecall_tui.store import erasure, specs
from tests.support.sessions import files_containing, offline_session

RESULT = SpecResult(
    *("/project/a.spec.yaml", "front-desk", "sandbox", "Books", "openai/small", 10.0, FAILED),
    summary="It named Zebulon",
    greeting="Hello, Zebulon",
    turns=(Turn("I am Zebulon", "Hi", (ToolUse("find", {"who": "Zebulon"}, "no", True),)),),
    call="call_1",
    tokens=Tokens(5, 2),
    notices=("In writing.",),
)


def test_the_newest_of_each_environment_are_kept_whole(monkeypatch):
    monkeypatch.setattr(specs, "MOST_KEPT", 2)
    store = offline_session().store
    live = replace(RESULT, env="production", started_at=1.0)
    made = [replace(RESULT, started_at=moment) for moment in (30.0, 10.0, 20.0)]
    for result in (live, *made):
        specs.save_result(store, result)
    assert specs.spec_results(store, "sandbox", limit=9) == [made[0], made[2]]
    assert specs.spec_results(store, "sandbox", limit=1) == [made[0]]
    assert specs.spec_results(store, "production", limit=9) == [live]


def test_an_erased_call_leaves_only_its_outcome_even_when_saved_afterwards():
    store = offline_session().store
    second = replace(RESULT, call="call_2", summary="Fine", greeting="Hi", turns=(), started_at=1.0)
    specs.save_result(store, second)
    specs.save_result(store, RESULT)
    assert files_containing(store, "Zebulon")
    erasure.erase_calls(store, ["call_1"])
    specs.save_result(store, RESULT)
    left = replace(RESULT, summary=specs.ERASED, greeting="", turns=(), call=None)
    assert specs.spec_results(store, "sandbox") == [left, left, second]
    assert files_containing(store, "Zebulon") == []
