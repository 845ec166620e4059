"""The judge of a spec: a model that is told what the agent did, and speaks or gives a verdict."""

import re
import threading
from dataclasses import dataclass, field

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.specs import Tokens
from pinecall_tui.specs import sdks
from pinecall_tui.specs.dialogue import PASS_TOOL, TOOLS, Dialogue, ToolCall
from pinecall_tui.specs.provider_errors import explain_failure
from pinecall_tui.specs.providers import (
    ANTHROPIC,
    PROVIDERS,
    Endpoint,
    JudgeProblem,
    find_endpoint,
    judge_name,
)

__all__ = ["Judge", "JudgeProblem", "JudgeReply", "judge_name", "open_judge"]

# A chat template may open the thoughts itself, and a cut may leave them open.
_THOUGHTS = re.compile(r"\A.*</think(ing)?>|<think(ing)?>.*\Z", re.DOTALL | re.IGNORECASE)
# Specs start side by side, and threads that import one SDK at once can see it half made.
_IMPORTING = threading.Lock()


@dataclass(frozen=True)
class JudgeReply:
    # Without the model's thoughts.
    text: str
    # Whether it passed, and the summary or reason.
    verdict: tuple[bool, str] | None = None
    tokens: Tokens = field(default_factory=Tokens)
    is_cut_short: bool = False
    # It called tools, and they make no verdict: unknown, with broken arguments, or at odds.
    is_malformed: bool = False


class Judge:
    def __init__(self, endpoint: Endpoint, dialogue: Dialogue) -> None:
        self._endpoint = endpoint
        self._dialogue = dialogue
        self._unanswered: tuple[ToolCall, ...] = ()

    def reply_to(self, text: str) -> JudgeReply:
        if self._unanswered:
            self._dialogue.refuse_calls(self._unanswered, "Not taken: the test goes on.")
        self._dialogue.add_text(_sendable(text))
        return self._ask()

    def refuse_verdict(self, why: str) -> JudgeReply:
        """Answer the pending tool calls with an error, and ask again."""
        if not self._unanswered:
            return self.reply_to(why)
        self._dialogue.refuse_calls(self._unanswered, _sendable(why))
        return self._ask()

    def close(self) -> None:
        self._dialogue.close()

    def _ask(self) -> JudgeReply:
        self._unanswered = ()
        sdk = self._dialogue.sdk
        try:
            answer = self._dialogue.ask()
        except (sdk.APIError, ValueError) as error:
            # With no cause attached: the SDK's error contains the request, and so the key.
            raise explain_failure(sdk, error, self._endpoint) from None
        self._unanswered = answer.calls
        verdict = _read_verdict(answer.calls)
        return JudgeReply(
            text=_THOUGHTS.sub("", answer.text).strip(),
            verdict=verdict,
            tokens=answer.tokens,
            is_cut_short=answer.is_cut_short,
            is_malformed=bool(answer.calls) and verdict is None,
        )


def open_judge(name: str, instructions: str) -> Judge:
    """The judge that `judge_name` named. Nothing is sent until it is first asked."""
    endpoint = find_endpoint(name)
    try:
        with _IMPORTING:
            return Judge(endpoint, _open_dialogue(endpoint, _sendable(instructions)))
    except Problem as problem:
        raise JudgeProblem(str(problem)) from None
    except Exception as error:  # the SDKs read their own variables, and fail in many ways
        provider = PROVIDERS[endpoint.provider]
        raise JudgeProblem(
            f"The client for {provider.title} could not start ({type(error).__name__}). "
            f"Check {provider.url_variable}."
        ) from None


def _open_dialogue(endpoint: Endpoint, instructions: str) -> Dialogue:
    if endpoint.provider == ANTHROPIC:
        return sdks.anthropic_dialogue.AnthropicDialogue(endpoint, instructions)
    return sdks.openai_dialogue.OpenAIDialogue(endpoint, instructions)


def _sendable(text: str) -> str:
    """Never blank, which the services refuse, and with no half of a surrogate pair."""
    return text.encode(errors="replace").decode() if text.strip() else "(nothing)"


def _read_verdict(calls: tuple[ToolCall, ...]) -> tuple[bool, str] | None:
    """Several calls make a verdict only when they agree."""
    if len({call.name for call in calls}) != 1 or calls[0].name not in TOOLS:
        return None
    words = (calls[0].arguments or {}).get(TOOLS[calls[0].name].argument)
    if not isinstance(words, str) or not words.strip():
        return None
    return calls[0].name == PASS_TOOL, _sendable(words.strip())
