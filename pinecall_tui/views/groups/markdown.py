"""A group as Markdown, for a person. Words that we did not write appear only as code."""

from collections.abc import Sequence

from pinecall_tui.core.text import as_words, count
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import NO_FAULT, Case, Group
from pinecall_tui.models.groups.stages import Stage
from pinecall_tui.views.cases.markdown import conversation, reason_items
from pinecall_tui.views.groups.diagnosis import size_words
from pinecall_tui.views.markdown import code, document, facts, fenced, moment_in_utc


def group_markdown(
    group: Group, stage: Stage, quoted: Sequence[tuple[Case, Call | None]], named: Sequence[Case]
) -> str:
    blocks = [
        f"# {code(group.agent)} broke the judge {code(group.judge)}",
        facts(
            ("Size", size_words(group)),
            ("First seen", moment_in_utc(group.since)),
            ("Stage", stage.name + (f": {code(stage.detail)}" if stage.detail else "")),
            ("Group", code(group.id)),
        ),
        *_diagnosis(group),
    ]
    for case, call in quoted:
        blocks += [f"## Case {code(case.name)}", reason_items(case), conversation(case, call)]
    if named:
        blocks += ["## Other cases", "\n".join(f"- {code(case.name)}" for case in named)]
    if (rest := group.size - len(quoted) - len(named)) > 0:
        blocks.append(f"The group has {count(rest, 'more case')}.")
    return document(*blocks)


def _diagnosis(group: Group) -> list[str]:
    if (proposal := group.proposal) is None:
        return ["## Cause", code(group.cause), "The group is not diagnosed yet."]
    fix = code(proposal.kind) + (f" in {code(proposal.where)}" if proposal.where else "")
    blocks = [
        "## Diagnosis",
        f"By a model, which is {proposal.confidence:.0%} confident.",
        facts(
            ("Cause", code(proposal.cause)),
            ("Fix", "no fault of the agent's" if proposal.kind == NO_FAULT else fix),
        ),
    ]
    if proposal.change not in (None, ""):
        blocks += ["The change that it proposes:", fenced(as_words(proposal.change))]
    return blocks
