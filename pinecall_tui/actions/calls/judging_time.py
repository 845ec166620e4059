"""How long the gateway can take to judge a call: it asks one judge after another."""

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.wire.judges import JudgeRow

# Writing the call into memory, pricing it, and the agent's last hook.
SEALING_S = 60.0
# The model gets 30 s and a second attempt, and as much again if it answers in words.
_QUESTION_S = 2 * (30.0 + 2.0 + 30.0)
# For a key that may not list the judges: the library's, and a few of the org's own.
_QUESTIONS_ASSUMED = 15


def longest_judging_s(session: Session, call: Call) -> float:
    agent = next((entry.get("agent") for entry in call.entries), None)
    try:
        questions = _questions(
            gateway.judges.list_judges(session.home_gateway.in_env(call.env), agent)
        )
    except Problem:
        questions = _QUESTIONS_ASSUMED
    return SEALING_S + questions * _QUESTION_S


def _questions(judges: list[JudgeRow]) -> int:
    """A trigger is a question of its own."""
    return sum(2 if judge.get("when") == "trigger" else 1 for judge in judges if judge["on"])
