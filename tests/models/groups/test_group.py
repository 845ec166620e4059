from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.groups.group import merged_groups

DIAGNOSIS = {"cause": "It guesses.", "kind": "code", "where": "", "confidence": 0.9}


def group(number, status, **fields):
    """A higher number is a newer group."""
    wire = {"id": f"grp_{number}", "agent": "front-desk", "judge": "grounded", "cause": ""}
    return Group.from_wire(wire | {"status": status, "since": number, "cases": 2} | fields)


def rows(groups, *with_waiting):
    merged = merged_groups(groups, {f"grp_{number}" for number in with_waiting})
    return [(row.ids, row.status, row.size) for row in merged]


def test_a_closed_group_with_a_reopened_case_waits():
    assert rows([group(1, "approved")], 1) == [(("grp_1",), "pending", 2)]


def test_only_the_open_groups_of_one_agent_and_judge_are_merged():
    groups = [group(4, "pending", agent="billing"), group(3, "pending"), group(2, "dismissed")]
    assert rows([*groups, group(1, "approved")], 2, 3, 4) == [
        (("grp_4",), "pending", 2),
        (("grp_2", "grp_3"), "pending", 4),
        (("grp_1",), "approved", 2),
    ]


def test_the_diagnosed_part_leads():
    groups = [group(2, "pending", proposal=DIAGNOSIS), group(1, "approved")]
    assert rows(groups, 1, 2) == [(("grp_2", "grp_1"), "pending", 4)]
