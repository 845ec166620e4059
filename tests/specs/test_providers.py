"""Names and addresses only: nothing here opens a connection."""

import re
from pathlib import Path
from typing import get_args

import pytest

from pinecall_tui.models.specs.spec import JudgeChoice
from pinecall_tui.specs.providers import PROVIDERS, JudgeProblem, find_endpoint, judge_name

OLLAMA_HOSTS = {
    "": "http://localhost:11434/v1",
    "box": "http://box:11434/v1",
    "box:81": "http://box:81/v1",
    ":81": "http://127.0.0.1:81/v1",
    "0.0.0.0": "http://127.0.0.1:11434/v1",
    "[::]:81": "http://[::1]:81/v1",
    "::1": "http://[::1]:11434/v1",
    "[::1]": "http://[::1]:11434/v1",
    "box:66000": "http://box:11434/v1",
    ' " box:81 " ': "http://box:81/v1",
    "http://box": "http://box:80/v1",
    "https://box/models/": "https://box:443/models/v1",
    "http://box:81/v1": "http://box:81/v1",
    "ollama.com": "https://ollama.com:443/v1",
}


def test_a_model_stays_with_the_provider_it_was_written_for():
    nothing, spec = JudgeChoice(), JudgeChoice("openai", "gpt-5")
    assert judge_name(nothing, nothing) == "anthropic/claude-haiku-4-5-20251001"
    assert judge_name(nothing, spec) == judge_name(JudgeChoice("OpenAI"), spec) == "openai/gpt-5"
    assert judge_name(JudgeChoice("deepseek"), spec) == "deepseek/deepseek-flash"
    assert judge_name(JudgeChoice("openai"), JudgeChoice(model="claude")) == "openai/gpt-6-luna"
    assert judge_name(JudgeChoice(model="o3"), spec) == "openai/o3"
    assert find_endpoint(judge_name(JudgeChoice("ollama", "me/m:4b"))).model == "me/m:4b"


def test_the_installed_sdks_list_each_default_and_announce_no_shutdown():
    from anthropic.resources.messages.messages import DEPRECATED_MODELS
    from anthropic.types import Model
    from openai.types.shared import chat_model

    claude, gpt = (PROVIDERS[name].default_model for name in ("anthropic", "openai"))
    assert claude in set(get_args(get_args(Model)[0])) - set(DEPRECATED_MODELS)
    deprecated = Path(chat_model.__file__).read_text().partition("Deprecated values")[2]
    assert gpt in set(get_args(chat_model.ChatModel)) - set(re.findall(r'"(\S+?)"', deprecated))


def test_openai_itself_is_asked_through_responses_and_other_services_are_not(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "any")
    for url, expected in {
        "": True,
        "https://eu.api.openai.com/v1": True,
        "http://box": False,
    }.items():
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        assert find_endpoint("openai").speaks_responses == expected
    models = ["gpt-6-luna", "gpt-5.6-sol", "gpt-5.4", "gpt-4o", "gpt-35-turbo", "gpt-oss", "qwen3"]
    assert [name for name in models if find_endpoint(f"openai/{name}").must_not_think] == models[:2]


def test_ollama_host_is_read_as_ollama_reads_it(monkeypatch):
    for written, url in OLLAMA_HOSTS.items():
        monkeypatch.setenv("OLLAMA_HOST", written)
        assert find_endpoint("ollama").url == url, written


def test_a_provider_reads_only_its_own_variables(monkeypatch):
    for provider in PROVIDERS.values():
        monkeypatch.delenv(provider.url_variable)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://me:secret@box/v1")
    monkeypatch.setenv("OPENAI_API_KEY", " first\n")
    monkeypatch.setenv("DEEPSEEK_API_KEY", "second")
    found = [find_endpoint(name) for name in ("openai", "deepseek", "ollama")]
    assert [(endpoint.address, endpoint.key) for endpoint in found] == [
        ("box", "first"),
        ("api.deepseek.com", "second"),
        ("localhost:11434", ""),
    ]
    for wrong in ("box/v1", "http://box:port", "http://[", "ftp://box"):
        monkeypatch.setenv("OPENAI_BASE_URL", wrong)
        with pytest.raises(JudgeProblem, match="OPENAI_BASE_URL is not an address"):
            find_endpoint("openai")
