import pytest

from pinecall_tui.actions.cases import decide_now
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING, Case
from pinecall_tui.models.cases.decisions import Verdict
from pinecall_tui.store import inbox
from pinecall_tui.sync.full_pass import run_full_pass
from tests.support import lines
from tests.support.sessions import session_at


def decide_group(session, group_id, verdict):
    plan = decide_now.plan_group(session, group_id, verdict)
    return decide_now.decide_group_now(session, plan, verdict)


@pytest.mark.parametrize("who", ["admin", "developer"])
def test_the_judges_mistake_leaves_a_case_of_two_judges_waiting(org, proxy, who):
    both = org.case(*lines.TWO_JUDGES)
    judge = both["broke"][0]["judge"]
    alone = org.case(lines.BY_JUDGE[judge])
    session = session_at(proxy.url, getattr(org, who))
    run_full_pass(session.sync_context)
    with pytest.raises(Problem, match=f"is {judge}. Name that one"):
        decide_group(session, both["group"], Verdict(DISMISSED, ("consent",)))

    outcome = decide_group(session, both["group"], Verdict(DISMISSED, (judge,)))

    assert [case.id for case in outcome.decided] == [alone["id"]]
    assert [case.id for case in outcome.still_waiting] == [both["id"]]
    wanted = {alone["id"]: DISMISSED, both["id"]: PENDING}
    assert {case["id"]: case["status"] for case in org.cases()} == wanted
    assert {case.id: case.status for case in inbox.all_cases(session.store)} == wanted
    # The developer cannot read production's calls, so only the group's route will do.
    by_group = ("PATCH", f"/v1/evals/groups/{both['group']}") in proxy.requests
    assert by_group == (who == "developer")


def test_a_changed_group_is_refused_and_one_that_joins_meanwhile_waits(org, proxy):
    first, wrong = org.case(), Verdict(DISMISSED, ("grounded",))
    session, group = session_at(proxy.url, org.developer), first["group"]
    shown = decide_now.plan_group(session, group, wrong)
    second = org.case()
    with pytest.raises(Problem, match="has changed: 2 cases"):
        decide_now.decide_group_now(session, shown, wrong)
    with pytest.raises(Problem, match="no production access"):
        decide_now.decide_now(session, Case.from_wire(first), Verdict(DISMISSED, ("grounded",)))
    assert len(org.cases(PENDING)) == 2

    late = []

    def change_it_after_the_read(_):
        if not late:
            late.append(org.case())
            org.decide(second, APPROVED)

    proxy.rewrite(f"/groups/{group}", change_it_after_the_read)
    outcome = decide_group(session, group, Verdict(APPROVED))
    assert first["id"] in [case.id for case in outcome.decided]
    assert [case["id"] for case in org.cases(PENDING)] == [late[0]["id"]]
    assert not session.store.cache.path.exists()


def test_a_colleague_is_overruled_only_once_their_decision_was_seen(org, proxy):
    case, session = org.case(), session_at(proxy.url, org.admin)
    dismissals = []

    def dismiss_after_the_first_read(_):
        if not dismissals:
            dismissals.append(org.decide(case, DISMISSED, org.qa))

    proxy.rewrite(f"/groups/{case['group']}", dismiss_after_the_first_read)
    assert decide_group(session, case["group"], Verdict(APPROVED)).decided == []
    assert len(org.cases(DISMISSED)) == 1
    with pytest.raises(Problem, match=r"dismissed by a colleague .* just now"):
        decide_now.decide_now(session, Case.from_wire(case), Verdict(APPROVED))
    decide_now.decide_now(session, Case.from_wire(dismissals[0]), Verdict(APPROVED))
    assert len(org.cases(APPROVED)) == 1
