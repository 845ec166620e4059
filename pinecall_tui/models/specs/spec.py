"""A spec: a workflow in plain words, which a judge model plays against the agent."""

import re
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui.core.text import Json, compact, composed

DEFAULT_TIMEOUT_S = 30.0
DEFAULT_JUDGE_TIMEOUT_S = 120.0
DEFAULT_MAX_TURNS = 20

# How a spec ended. Only PASSED is green.
PLAYING = "playing"
PASSED = "passed"
FAILED = "failed"
AGENT_SILENT = "agent silent"
EMPTY_REPLY = "empty reply"
HUNG_UP = "agent hung up"
AGENT_CRASHED = "agent crashed"
OUT_OF_TURNS = "out of turns"
NO_VERDICT = "no verdict"
EARLY_VERDICT = "verdict too early"
JUDGE_REFUSED = "judge refused"
NO_TOOLS = "judge has no tools"
PROVIDER_ERROR = "provider error"
MISSING_KEY = "missing key"
NOT_CONNECTED = "not connected"
MODEL_OUTAGE = "model outage"
NO_ANSWER = "no answer"
CALL_ERROR = "call error"
LOG_UNREAD = "log not read"
NEEDS_VOICE = "needs voice"
STOPPED = "stopped"

WAITING_FOR_LINE = "Waiting for a call to end: the org is at its limit of concurrent calls."

# Whose fault an ending is.
AGENT, JUDGE, SET_UP = "agent", "judge", "set-up"
_FAULTS = {
    **dict.fromkeys((FAILED, AGENT_SILENT, EMPTY_REPLY, HUNG_UP, AGENT_CRASHED), AGENT),
    **dict.fromkeys((OUT_OF_TURNS, NO_VERDICT, EARLY_VERDICT), JUDGE),
    **dict.fromkeys((JUDGE_REFUSED, NO_TOOLS, PROVIDER_ERROR), JUDGE),
    **dict.fromkeys((MISSING_KEY, NOT_CONNECTED, MODEL_OUTAGE, STOPPED), SET_UP),
    **dict.fromkeys((NO_ANSWER, CALL_ERROR, LOG_UNREAD, NEEDS_VOICE), SET_UP),
}


@dataclass(frozen=True)
class JudgeChoice:
    """As written. What is None falls to the next source: the flag, the spec, the default."""

    provider: str | None = None
    model: str | None = None
    # For each of its answers.
    timeout_s: float | None = None


@dataclass(frozen=True)
class Spec:
    path: Path
    agent: str
    workflow: str
    description: str = ""
    timeout_s: float = DEFAULT_TIMEOUT_S
    judge: JudgeChoice = JudgeChoice()
    max_turns: int = DEFAULT_MAX_TURNS
    is_voice: bool = False
    # Not in the file: the user asked to play it in writing, though it is a voice spec.
    is_in_writing: bool = False
    warnings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return spec_name(self.path)

    @property
    def needs_voice(self) -> bool:
        return self.is_voice and not self.is_in_writing


def spec_name(file: Path | str) -> str:
    return re.sub(r"(?i)(\.spec)?(\.ya?ml)?$", "", composed(Path(file).name))


@dataclass(frozen=True)
class ToolUse:
    name: str
    arguments: Json
    result: str | None = None
    has_failed: bool = False

    @property
    def is_hang_up(self) -> bool:
        return self.name == "end_call" and not self.has_failed


@dataclass(frozen=True)
class Turn:
    said: str
    # None while the agent has not answered.
    reply: str | None = None
    tools: tuple[ToolUse, ...] = ()


@dataclass(frozen=True)
class Tokens:
    read: int = 0
    written: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.read + other.read, self.written + other.written)


@dataclass(frozen=True)
class SpecResult:
    """One play of a spec, so far or whole."""

    file: str
    agent: str
    env: str
    description: str
    # As `provider/model`.
    judge: str
    started_at: float
    outcome: str = PLAYING
    # The judge's summary or reason; for any other ending, its cause and the next step.
    # While it plays, what it is waiting for, if that is not the judge or the agent.
    summary: str = ""
    greeting: str = ""
    turns: tuple[Turn, ...] = ()
    call: str | None = None
    seconds: float = 0.0
    tokens: Tokens = Tokens()
    notices: tuple[str, ...] = ()

    @property
    def has_passed(self) -> bool:
        return self.outcome == PASSED

    @property
    def fault(self) -> str | None:
        return _FAULTS.get(self.outcome)

    @property
    def wire(self) -> Json:
        """The older runner's shape, and then what it did not have."""
        turns = [
            {
                "testerMessage": turn.said,
                "agentResponse": turn.reply or "",
                "agentToolCalls": [
                    {"name": tool.name, "arguments": compact(tool.arguments)} for tool in turn.tools
                ],
            }
            for turn in self.turns
        ]
        return {
            "file": self.file,
            "agent": self.agent,
            "description": self.description,
            "passed": self.has_passed,
            "summary": self.summary,
            "turns": turns,
            "durationMs": round(self.seconds * 1000),
            **({"error": self.summary} if self.fault in (JUDGE, SET_UP) else {}),
            "outcome": self.outcome,
            "fault": self.fault,
            "judge": self.judge,
            "call": self.call,
            "greeting": self.greeting,
            "tokens": {"input": self.tokens.read, "output": self.tokens.written},
            "notices": [*self.notices],
        }
