"""Both real SDKs against the scripted judge, which refuses what the services refuse."""

import json
import subprocess
import sys
from contextlib import closing

import pytest

from pinecall_tui.demo.judge_server import Refusal
from pinecall_tui.models.specs.spec import MISSING_KEY, NO_TOOLS, PROVIDER_ERROR
from pinecall_tui.specs import dialogue
from pinecall_tui.specs.judges import JudgeProblem, open_judge
from pinecall_tui.specs.providers import Endpoint

WORKFLOW = '<workflow>\n1. Say "Hola"\n2. Verify the agent says "día"\n</workflow>'
PROVIDERS = ["anthropic", "openai", "deepseek", "ollama"]


def heard(words):
    return json.dumps({"agent_said": words, "tool_calls": [], "call_ended": False})


def judging(name, **options):
    return closing(open_judge(name, WORKFLOW, **options))


@pytest.fixture(params=["anthropic", "ollama", "openai"])
def in_each_format(request, judge_server, monkeypatch):
    """A provider for each of Messages, Chat Completions and Responses."""
    monkeypatch.setattr(Endpoint, "speaks_responses", request.param == "openai")
    return request.param


def problem_of(name, **options):
    with pytest.raises(JudgeProblem) as raised, judging(name, **options) as judge:
        judge.reply_to(heard("Hi"))
    return raised.value.outcome, str(raised.value)


def test_each_provider_plays_thinks_in_private_and_takes_a_refusal(judge_server):
    for provider in PROVIDERS:
        with judging(f"{provider}/thinking") as judge:
            line = judge.reply_to(heard("Hi"))
            assert (line.text, line.line, line.verdict) == ("", "Hola", None)
            assert line.tokens.read > line.tokens.written > 0
            passed = judge.reply_to(heard("Buen día"))
            assert (passed.text, passed.verdict) == ("", (True, "Scripted judge: 1 check held."))
            assert judge.reply_to("Too early.").verdict == passed.verdict
            assert judge.reply_to(" ").verdict == passed.verdict
    limits = {
        request.provider: [k for k in request.body if "tokens" in k]
        for request in judge_server.requests
    }
    assert limits == {**{p: ["max_tokens"] for p in PROVIDERS}, "openai": ["max_completion_tokens"]}


@pytest.mark.parametrize("name", [*PROVIDERS, "openai/gpt-6-astra", "openai/gemini-3.5-flash"])
def test_each_default_and_each_model_with_a_rule_of_its_own_plays_to_a_verdict(judge_server, name):
    with judging(name) as judge:
        assert judge.reply_to(heard("Hi")).line == "Hola"
        assert judge.reply_to(heard("Buen día")).verdict[0]
    assert not any(request.body.get("store") for request in judge_server.requests)


def test_only_the_words_in_the_tool_are_the_callers_line(in_each_format):
    with judging(f"{in_each_format}/chatty") as judge:
        reply = judge.reply_to(heard("Hi"))
        assert (reply.line, "PASS if" in reply.text) == ("Hola", True)
        assert judge.reply_to(heard("Buen día")).verdict[0]


def test_a_misbehaving_judge_gives_nothing_and_can_be_asked_again(in_each_format):
    for model in ("broken-arguments", "two-verdicts", "mute", "prose", "cut-short", "filtered"):
        with judging(f"{in_each_format}/{model}") as judge:
            judge.reply_to(heard("Hi"))
            replies = [judge.reply_to(heard("día")), judge.reply_to("Once more.")]
        for reply in replies:
            assert not reply.is_usable
            assert reply.is_malformed == (model in ("broken-arguments", "two-verdicts"))
            assert bool(reply.refusal) == (model == "filtered")
            assert reply.is_cut_short or model != "cut-short"


def test_content_as_a_list_a_refusal_and_two_lines_at_once(judge_server, monkeypatch):
    say = {"function": {"name": "say", "arguments": '{"line": "Hola"}'}}
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Here goes."}]
    expected = [
        ({"message": {"content": parts, "tool_calls": [say]}}, ("Here goes.", "Hola", "")),
        ({"message": {"content": None, "refusal": "I cannot."}}, ("", None, "I cannot.")),
        ({"message": {"content": [{"type": "refusal", "refusal": "No."}]}}, ("", None, "No.")),
        ({"finish_reason": "content_filter: OTHER"}, ("", None, "content_filter: OTHER")),
        ({"message": {"tool_calls": [say, say]}}, ("", None, "")),
    ]
    with judging("openai/any") as judge:
        for choice, read in expected:
            monkeypatch.setattr(judge_server, "answer", lambda _, c=choice: {"choices": [c]})
            reply = judge.reply_to(heard("Hi"))
            assert (reply.text, reply.line, reply.refusal) == read


def test_thoughts_are_dropped_however_they_are_tagged(judge_server, monkeypatch):
    written = ["plan</think>Hola", "Hola<think>cut off", "<THINKING>a\nb</THINKING> Hola"]
    choices = ({"choices": [{"message": {"content": text}}]} for text in written)
    monkeypatch.setattr(judge_server, "answer", lambda _: next(choices))
    with judging("ollama/qwen3") as judge:
        assert [judge.reply_to("half \ud83d").text for _ in written] == ["Hola"] * 3


def test_nothing_meant_for_one_provider_reaches_another(judge_server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "openai-org")
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "openai-admin")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: Bearer openai-2\nX-Key: openai-3")
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:0")
    for name in ("deepseek", "ollama/qwen3"):
        with judging(name) as judge:
            judge.reply_to(heard("Hi"))
    assert [request.provider for request in judge_server.requests] == ["deepseek", "ollama"]
    assert not [request for request in judge_server.requests if "openai-" in str(request.headers)]


def test_each_failure_is_named(judge_server, monkeypatch):
    for provider in ("anthropic", "openai"):
        judge_server.requests.clear()
        outcome, sentence = problem_of(f"{provider}/overloaded")
        assert (outcome, len(judge_server.requests)) == (PROVIDER_ERROR, 3)
        assert "(overloaded). Try again later" in sentence
        assert problem_of(f"{provider}/no-tools")[0] == NO_TOOLS
        variable = f"{provider.upper()}_API_KEY"
        for key, words in (("hunter2", "refused"), ("hunter2\nx", "character"), (" ", "not set")):
            monkeypatch.setenv(variable, key)
            outcome, sentence = problem_of(f"{provider}/any")
            assert outcome == MISSING_KEY
            assert variable in sentence and words in sentence and "hunter2" not in sentence
    assert problem_of("ollama/gemma3:4b")[0] == NO_TOOLS
    assert "`ollama pull unknown`" in problem_of("ollama/unknown")[1]
    assert "Use anthropic, openai, deepseek or ollama" in problem_of("google/gemini")[1]


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_long_retry_after_is_not_waited_for(judge_server, monkeypatch, provider):
    monkeypatch.setattr(dialogue, "LONGEST_RETRY_WAIT_S", -1)  # the server asks for 0 s
    assert "Try again later" in problem_of(f"{provider}/overloaded")[1]
    assert len(judge_server.requests) == 1


def test_an_echoed_key_a_wrong_answer_and_no_answer(judge_server, monkeypatch):
    def echo(request):
        raise Refusal(f"no credit for {request.headers['authorization']} or sk-ab***yz", 402)

    monkeypatch.setattr(judge_server, "answer", echo)
    assert "402 (no credit for Bearer … or …)" in problem_of("deepseek/any")[1]
    monkeypatch.setattr(judge_server, "answer", lambda _: {"choices": []})
    for provider in ("anthropic", "openai"):
        assert "is not a model's answer" in problem_of(f"{provider}/any")[1]

    monkeypatch.setattr(dialogue, "RETRIES", 0)
    monkeypatch.setenv("OLLAMA_HOST", "127.0.0.1:0")
    assert "`ollama serve`" in problem_of("ollama/qwen3")[1]

    judge_server.shutdown()  # it still listens, and never answers
    assert "over 0.01 s, raise" in problem_of("anthropic/any", timeout_s=0.01)[1]


def test_naming_a_judge_imports_no_sdk():
    code = "import sys, pinecall_tui.specs.judges; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"anthropic", "openai", "pydantic"} & {*loaded}
