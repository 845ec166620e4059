"""A finished call, checked again: by its judges, or by code alone."""

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route, Wire


class CheckVerdict(Wire):
    check: str
    status: str
    detail: str


class Checked(Wire):
    passed: bool
    verdicts: list[CheckVerdict]


class Judged(Wire):
    passed: bool | None = None


CHECK = Route("POST", "/v1/evals/replay/{call}", Checked, body=("banned", "budget"))
JUDGE = Route("POST", "/v1/evals/judge/{call}", Judged, query=("again",), timeout_s=180)


def check_call(gateway: Gateway, call: str, policy: Json) -> Json:
    checked: Json = gateway.ask(CHECK, call=call, **policy)
    return checked


def judge_again(gateway: Gateway, call: str) -> Json:
    """Paid for each time; the new score is appended to the call's log."""
    score: Json = gateway.ask(JUDGE, call=call, again="true")
    return score
