"""What callers and models said stays text, as a Markdown parser reads our reports."""

import pytest
from markdown_it import MarkdownIt

from pinecall_tui.actions.runs.compare import diff_runs
from pinecall_tui.core.text import REPORT_MARK, one_line
from pinecall_tui.models.cases.case import Case, Group
from pinecall_tui.models.groups.stages import step_after_diagnosis
from pinecall_tui.models.runs.diffs import Side
from pinecall_tui.views.calls.markdown import call_markdown
from pinecall_tui.views.cases.markdown import case_markdown
from pinecall_tui.views.groups.markdown import group_markdown
from pinecall_tui.views.runs.diff_markdown import diff_markdown, pairs_markdown
from tests.support.made_logs import made_call
from tests.support.made_runs import made_run


def reports(said):
    judge = {"name": said, "verdict": "broken", "reason": said, "evidence": {"seqs": [3]}}
    call = made_call(
        ("call.started", {"persona": said, "from": "+15550123"}),
        ("turn.user", {"text": said}),
        ("turn.agent", {"text": said}),
        ("call.ended", {"reason": "caller_hung_up"}),
        ("call.score", {"passed": False, "judges": [judge]}),
    )
    golden = {"turns": [{"say": said}], "expect": {"not": ["cheap"]}}
    row = {"id": "1", "name": said, "agent": "desk", "status": "pending", "created_at": 1.0}
    row |= {"golden": golden, "source_env": "sandbox", "source_call": call.id}
    case = Case.from_wire(row | {"broke": [{"judge": said, "reason": said}]})
    proposal = {"cause": said, "kind": said, "where": said, "change": said, "confidence": 0.5}
    group = Group.from_wire(
        row | {"judge": said, "cause": said, "since": 1.0, "cases": 2, "proposal": proposal}
    )
    sides = (Side(said, call.id, "sandbox", call=call), Side("B", None, "sandbox", why_unread=said))
    diff = diff_runs(made_run(1, {said: "broken"}), made_run(2, {said: "held"}))
    return [
        call_markdown(call),
        case_markdown(case, call),
        case_markdown(case, None),
        group_markdown(group, step_after_diagnosis(group), [(case, call)], [case]),
        pairs_markdown([sides]),
        diff_markdown(diff, [(diff.changes[0], sides)]),
    ]


@pytest.mark.parametrize(
    "said",
    ["zq | a \\| b", "zq` **b** ```", "zq\n\n# [a](b) <b>c</b>\n```", "`zq \\", "zq\x1b[2J #12"],
)
def test_their_words_are_whole_and_only_ever_code(said):
    for text in reports(said):
        blocks = MarkdownIt("commonmark").enable("table").parse(text.replace(REPORT_MARK, ""))
        tokens = [token for block in blocks for token in block.children or [block]]
        quoted = [token for token in tokens if "zq" in token.content]
        assert quoted
        assert {token.type for token in quoted} <= {"code_inline", "fence"}
        assert all(one_line(said) in one_line(token.content) for token in quoted)
        assert "+15550123" not in text
