"""Who can judge a spec, where each one answers, and with which key."""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pinecall_tui import core
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import listed, suggestion
from pinecall_tui.models.specs.spec import (
    DEFAULT_JUDGE_TIMEOUT_S,
    MISSING_KEY,
    PROVIDER_ERROR,
    JudgeChoice,
)

ANTHROPIC, OPENAI, DEEPSEEK, OLLAMA = "anthropic", "openai", "deepseek", "ollama"
OLLAMA_PORT = 11434


class JudgeProblem(Problem):
    """The judge could not be asked. `outcome` is how the spec ends."""

    def __init__(self, sentence: str, outcome: str = PROVIDER_ERROR) -> None:
        super().__init__(sentence)
        self.outcome = outcome


@dataclass(frozen=True)
class Provider:
    title: str
    default_model: str
    key_variable: str
    url_variable: str
    default_url: str
    needs_key: bool = True


PROVIDERS = {
    ANTHROPIC: Provider(
        "Anthropic",
        "claude-haiku-4-5-20251001",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_BASE_URL",
        "https://api.anthropic.com",
    ),
    OPENAI: Provider(
        "OpenAI", "gpt-6-luna", "OPENAI_API_KEY", "OPENAI_BASE_URL", "https://api.openai.com/v1"
    ),
    DEEPSEEK: Provider(
        "DeepSeek",
        "deepseek-flash",
        "DEEPSEEK_API_KEY",
        "DEEPSEEK_BASE_URL",
        "https://api.deepseek.com",
    ),
    OLLAMA: Provider(
        "Ollama",
        "qwen3",
        "OLLAMA_API_KEY",
        "OLLAMA_HOST",
        f"localhost:{OLLAMA_PORT}",
        needs_key=False,
    ),
}


@dataclass(frozen=True)
class Endpoint:
    """One model of one provider, with its address and key."""

    provider: str
    model: str
    url: str = field(repr=False)
    # Empty for a provider that needs none.
    key: str = field(repr=False)
    timeout_s: float = DEFAULT_JUDGE_TIMEOUT_S

    @property
    def address(self) -> str:
        return core.network.address_of(self.url)

    @property
    def speaks_responses(self) -> bool:
        """Another service may know only Chat Completions, where an Astra model takes no tools."""
        is_openai = f".{urlsplit(self.url).hostname}".endswith(".api.openai.com")
        return self.provider == OPENAI and (is_openai or "-astra" in self.model)

    @property
    def must_not_think(self) -> bool:
        """From GPT-5.6 on, Chat Completions takes tools only with reasoning switched off."""
        version = re.match(r"gpt-([0-9])(?:\.([0-9]+))?\b", self.model)
        return version is not None and (int(version[1]), int(version[2] or 0)) >= (5, 6)


def judge_name(*choices: JudgeChoice) -> str:
    """`provider/model`. The first choice wins, and a model stays with the provider it was for."""
    provider, model = ANTHROPIC, None
    for choice in reversed(choices):
        if choice.provider and choice.provider.lower() != provider:
            provider, model = choice.provider.lower(), None
        model = choice.model or model
    if model is None and provider in PROVIDERS:
        model = PROVIDERS[provider].default_model
    return f"{provider}/{model}" if model else provider


def judge_timeout_s(*choices: JudgeChoice) -> float:
    """The first choice wins."""
    return next(filter(None, (choice.timeout_s for choice in choices)), DEFAULT_JUDGE_TIMEOUT_S)


def check_provider(provider: str) -> None:
    if provider not in PROVIDERS:
        raise JudgeProblem(
            f"{provider} is not a provider of judges.{suggestion(provider, [*PROVIDERS])} "
            f"Use {listed([*PROVIDERS], 'or')}; any other service that speaks Chat Completions "
            "works as openai, with OPENAI_BASE_URL."
        )


def find_endpoint(name: str, timeout_s: float = DEFAULT_JUDGE_TIMEOUT_S) -> Endpoint:
    """What the environment says of the judge that `judge_name` named."""
    provider, _, model = name.partition("/")
    check_provider(provider)
    known = PROVIDERS[provider]
    url, key = _read_url(provider), _read_key(known)
    return Endpoint(provider, model or known.default_model, url, key, timeout_s)


def _read_key(provider: Provider) -> str:
    key = os.environ.get(provider.key_variable, "").strip()
    if not key and provider.needs_key:
        raise JudgeProblem(
            f"{provider.key_variable} is not set. Export it, or choose another judge with --judge.",
            MISSING_KEY,
        )
    if not (key.isascii() and key.isprintable()):
        raise JudgeProblem(
            f"{provider.key_variable} contains an invalid character. Copy it again.",
            MISSING_KEY,
        )
    return key


def _read_url(provider: str) -> str:
    known = PROVIDERS[provider]
    url = os.environ.get(known.url_variable, "").strip() or known.default_url
    if provider == OLLAMA:
        url = _expand_ollama_host(url)
    if not _is_web_address(url):
        raise JudgeProblem(
            f"{known.url_variable} is not an address. Write it like {known.default_url}, "
            "or unset it."
        )
    return url


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and url.isprintable()


def _expand_ollama_host(written: str) -> str:
    """Ollama's reading: scheme, host, port and path are each optional, and a scheme sets a port."""
    written = written.strip("\"' ")
    if written == "ollama.com":
        written = "https://ollama.com"
    scheme, has_scheme, rest = written.partition("://")
    usual_port = {"http": 80, "https": 443}.get(scheme, OLLAMA_PORT) if has_scheme else OLLAMA_PORT
    if not has_scheme:
        scheme, rest = "http", written
    place, _, path = rest.partition("/")
    host, port = place, ""
    if ":" in place and not _parse_ip(place.strip("[]")):
        host, _, port = place.rpartition(":")
    if not (port.isascii() and port.isdigit() and int(port[:6]) <= 65535):
        port = str(usual_port)
    path = f"/{path}".rstrip("/").removesuffix("/v1")
    return f"{scheme}://{_name_to_dial(host.strip('[]'))}:{port}{path}/v1"


def _name_to_dial(host: str) -> str:
    """The variable also tells the server where to listen, so "everywhere" means this machine."""
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]" if ":" in host else host


def _parse_ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
