"""The judge of a spec: a model that is told what the agent did, and speaks or gives a verdict."""

import re
import threading
from dataclasses import dataclass, field

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.specs.spec import DEFAULT_JUDGE_TIMEOUT_S, Tokens
from pinecall_tui.specs import sdks
from pinecall_tui.specs.dialogue import PASS_TOOL, SAY_TOOL, TOOLS, Dialogue, ToolCall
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
    # What it wrote outside its tools, without its thoughts. The agent never hears it.
    text: str
    # The caller's next words.
    line: str | None = None
    # Whether it passed, and the summary or reason.
    verdict: tuple[bool, str] | None = None
    tokens: Tokens = field(default_factory=Tokens)
    is_cut_short: bool = False
    # It called tools that are unknown, have broken arguments, or are at odds.
    is_malformed: bool = False
    refusal: str = ""

    @property
    def is_usable(self) -> bool:
        return bool(self.line or self.verdict)


class Judge:
    def __init__(self, endpoint: Endpoint, dialogue: Dialogue) -> None:
        self._endpoint = endpoint
        self._dialogue = dialogue
        self._unanswered: tuple[ToolCall, ...] = ()

    def reply_to(self, text: str) -> JudgeReply:
        """The text is the result of the judge's last tool calls, if it made any."""
        if self._unanswered:
            self._dialogue.answer_calls(self._unanswered, _sendable(text))
        else:
            self._dialogue.add_text(_sendable(text))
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
        # A call in an answer that was cut may have lost words, or a second call that undoes it.
        calls = () if answer.is_cut_short or answer.refusal else answer.calls
        tool, words = _read_calls(calls) or (None, "")
        return JudgeReply(
            text=_THOUGHTS.sub("", answer.text).strip(),
            line=words if tool == SAY_TOOL else None,
            verdict=None if tool in (None, SAY_TOOL) else (tool == PASS_TOOL, words),
            tokens=answer.tokens,
            is_cut_short=answer.is_cut_short,
            is_malformed=bool(calls) and tool is None,
            refusal=answer.refusal,
        )


def open_judge(name: str, instructions: str, timeout_s: float = DEFAULT_JUDGE_TIMEOUT_S) -> Judge:
    """The judge that `judge_name` named. Nothing is sent until it is first asked."""
    endpoint = find_endpoint(name, timeout_s)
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
    if endpoint.speaks_responses:
        return sdks.responses_dialogue.ResponsesDialogue(endpoint, instructions)
    return sdks.openai_dialogue.OpenAIDialogue(endpoint, instructions)


def _sendable(text: str) -> str:
    """Never blank, which the services refuse, and with no half of a surrogate pair."""
    return text.encode(errors="replace").decode() if text.strip() else "(nothing)"


def _read_calls(calls: tuple[ToolCall, ...]) -> tuple[str, str] | None:
    """The tool and its words. Several calls count only as one verdict on which they agree."""
    if len({call.name for call in calls}) != 1 or (tool := calls[0].name) not in TOOLS:
        return None
    words = (calls[0].arguments or {}).get(TOOLS[tool].argument)
    if not isinstance(words, str) or not words.strip() or (tool == SAY_TOOL and len(calls) > 1):
        return None
    return tool, _sendable(words.strip())
