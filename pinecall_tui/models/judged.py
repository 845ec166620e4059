"""A call's verdict by the judges that read it at hang-up."""

from pinecall_tui.models.calls import Call
from pinecall_tui.models.verdict import Check, Verdict, decide


def panel_checks(call: Call) -> list[Check]:
    """A panel that never sat is a check that was not made."""
    if (score := call.last("call.score")) is None:
        return [Check("judges", None, "no verdict came")]
    if not call.checks and (why := score.get("not_judged")):
        return [Check("judges", None, why)]
    return call.checks


def judged_verdict(call: Call) -> Verdict:
    return decide(panel_checks(call), call.log)
