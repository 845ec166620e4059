"""A finished call, checked again: by its judges, or by code alone."""

from dataclasses import replace

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.judging import Checked, Judged

CHECK = Route("POST", "/v1/evals/replay/{call}", Checked, body=("banned", "budget"))
JUDGE = Route("POST", "/v1/evals/judge/{call}", Judged, query=("again",))


def check_call(gateway: Gateway, call: str, policy: Json) -> Checked:
    return gateway.ask(CHECK, call=call, **policy)


def judge_again(gateway: Gateway, call: str, timeout_s: float) -> None:
    """Paid for each time; the new score is appended to the call's log."""
    gateway.ask_or_none(replace(JUDGE, timeout_s=timeout_s), call=call, again="true")
