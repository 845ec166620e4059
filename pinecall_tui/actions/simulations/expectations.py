"""What a persona expects of the agent is judged even where the org has that judge switched off."""

from collections.abc import Iterable

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.calls.call import EXPECTATIONS_JUDGE, Call
from pinecall_tui.models.personas import Persona
from pinecall_tui.models.verdict import Check, check_of_judge


def cost_of_expectations(session: Session, agent: str, personas: Iterable[Persona]) -> str | None:
    """What to say before the calls start, when their expectations will be paid for apart."""
    if not any(persona.expects for persona in personas):
        return None
    judges = gateway.judges.list_judges(session.gateway, agent)
    if any(judge["name"] == EXPECTATIONS_JUDGE and judge["on"] for judge in judges):
        return None
    result = "so what a persona expects is judged apart, for one eval a call"
    return f"{EXPECTATIONS_JUDGE} is off, {result}."


def check_expectations(session: Session, agent: str, call: Call) -> Check | None:
    """None when nothing was expected, or the call's own score settles it. It may cost an eval."""
    if not (call.last("call.started") or {}).get("expects"):
        return None
    judgment = next(
        (judgment for judgment in call.judgments if judgment.judge == EXPECTATIONS_JUDGE), None
    )
    if judgment and check_of_judge(EXPECTATIONS_JUDGE, judgment.verdict, judgment.reason):
        return None
    why = None
    if judgment is None:
        try:
            trial = gateway.judges.try_judge(
                session.home_gateway.in_env(call.env), agent, EXPECTATIONS_JUDGE, 1, [call.id]
            )
        except Problem as problem:
            return Check(EXPECTATIONS_JUDGE, None, str(problem).rstrip("."))
        _, judgment, why = trial.rows[0] if trial.rows else (None, None, None)
    if judgment is None:
        return Check(EXPECTATIONS_JUDGE, None, why or "it gave no verdict")
    unreached = f"the call never got to what the persona expects ({judgment.reason})"
    return check_of_judge(EXPECTATIONS_JUDGE, judgment.verdict, judgment.reason) or Check(
        EXPECTATIONS_JUDGE, None, unreached
    )
