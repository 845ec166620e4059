"""A provider's failure, as a sentence with no key in it."""

import re
from typing import Any

from pinecall_tui import core
from pinecall_tui.core.text import as_words, command, one_line
from pinecall_tui.models.specs.spec import MISSING_KEY, NO_TOOLS
from pinecall_tui.specs.providers import OLLAMA, PROVIDERS, Endpoint, JudgeProblem

LONGEST_DETAIL = 300

# Services echo a part of a refused key.
_KEY = re.compile(r"\bsk-[\w*.-]+|\S*\*{3,}\S*")
_NO_TOOLS = re.compile(
    r"(not support|support for) (tool|function)|(tool|function)\S*( \w+)? (is|are) not supported",
    re.IGNORECASE,
)


def explain_failure(sdk: Any, error: Exception, endpoint: Endpoint) -> JudgeProblem:
    provider = PROVIDERS[endpoint.provider]
    who = f"{provider.title} at {endpoint.address}"
    if isinstance(error, sdk.APIStatusError):
        return _explain_refusal(error.status_code, _read_detail(error.body, endpoint), endpoint)
    if sentence := core.network.why_blocked(error, endpoint.url):
        return JudgeProblem(sentence)
    if isinstance(error, sdk.APITimeoutError):
        return JudgeProblem(
            f"{who} did not answer in time. For a model that needs over {endpoint.timeout_s:g} s, "
            "raise the spec's `judge.timeout`, or pass --judge-timeout."
        )
    if isinstance(error, sdk.APIConnectionError):
        step = "Start it with `ollama serve`" if endpoint.provider == OLLAMA else "Try again"
        return JudgeProblem(
            f"{who} could not be reached. {step}, or check {provider.url_variable}."
        )
    return JudgeProblem(
        f"What {who} sent is not a model's answer. Check {provider.url_variable}, or try again."
    )


def _explain_refusal(status: int, detail: str, endpoint: Endpoint) -> JudgeProblem:
    provider = PROVIDERS[endpoint.provider]
    if status < 500 and _NO_TOOLS.search(detail):
        example = ", such as ollama/qwen3" if endpoint.provider == OLLAMA else ""
        return JudgeProblem(
            f"{endpoint.model} cannot call tools, so it cannot give a verdict. "
            f"Choose a judge that can{example}.",
            NO_TOOLS,
        )
    if status == 407 and (proxy := core.network.proxy_for(endpoint.url)):
        return JudgeProblem(core.network.why_proxy_refused(proxy, endpoint.url, status))
    if status == 401:
        return JudgeProblem(
            f"{provider.title} at {endpoint.address} refused {provider.key_variable}. "
            "Export a key that works there.",
            MISSING_KEY,
        )
    if status == 404 and endpoint.provider == OLLAMA:
        pull = command("ollama", "pull", names=[endpoint.model])
        step = f"Run `{pull}`, or check {provider.url_variable}."
    elif status == 404 or status < 400:
        step = (
            f"Check {provider.url_variable} and the model's name: it may have been retired. "
            f"The default is {endpoint.provider}/{provider.default_model}."
        )
    elif status == 429 or status >= 500:
        step = "Try again later, or with fewer --jobs."
    else:
        step = "Check the model and the account, or choose another judge."
    quoted = f" ({detail})" if detail else ""
    return JudgeProblem(f"{provider.title} answered {status}{quoted}. {step}")


def _read_detail(body: object, endpoint: Endpoint) -> str:
    for name in ("error", "message"):
        if isinstance(body, dict):
            body = body.get(name, body)
    detail = as_words(body or "")
    if endpoint.key:
        detail = re.sub(rf"(?<![^\W_]){re.escape(endpoint.key)}(?![^\W_])", "…", detail)
    return _KEY.sub("…", one_line(detail[: LONGEST_DETAIL * 4]))[:LONGEST_DETAIL].rstrip(".")
