"""A group's diagnosis, and the step that each kind of diagnosis leads to."""

from pinecall_tui.core.text import as_words, count
from pinecall_tui.models.cases.case import NO_FAULT, Group
from pinecall_tui.models.groups.stages import step_after_diagnosis
from pinecall_tui.views.lines import Line, labelled, line


def next_step_of(group: Group) -> str:
    return step_after_diagnosis(group).next_step


def size_words(group: Group) -> str:
    simulated = f" ({group.simulations:,} simulated)" if group.simulations else ""
    return count(group.size, "case") + simulated


def diagnosis_lines(group: Group) -> list[Line]:
    if (proposal := group.proposal) is None:
        return [labelled("cause", group.cause), labelled("fix", ("not diagnosed", "muted"))]
    place = f" in {proposal.where}" if proposal.where else ""
    fix = "no fault of the agent's" if proposal.kind == NO_FAULT else proposal.kind + place
    lines = [
        labelled("cause", (proposal.cause, "strong")),
        labelled("fix", fix, (f" · {proposal.confidence:.0%} confident", "muted")),
    ]
    if proposal.change not in (None, ""):
        lines.append(labelled("change", as_words(proposal.change)))
    return lines


def group_heading(group: Group) -> Line:
    return line(
        (group.judge, "bad"), f" · {group.agent} · {size_words(group)}  ", (group.id, "muted")
    )
