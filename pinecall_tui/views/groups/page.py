"""A group's page in the app: its stage and next step, its diagnosis and its cases."""

from collections.abc import Sequence

from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import ago
from pinecall_tui.models.cases.case import PENDING, Case, Group
from pinecall_tui.models.cases.decisions import PAST_TENSE
from pinecall_tui.models.groups.stages import Stage, StageName
from pinecall_tui.views.groups.diagnosis import diagnosis_lines, size_words
from pinecall_tui.views.groups.stage import stages_line
from pinecall_tui.views.lines import Line, Span, fit, labelled, line, paragraphs


def group_page(
    group: Group, stage: Stage, cases: Sequence[Case], width: int, proof: Span | None
) -> list[Line]:
    where = [stages_line(stage, width)]
    if stage.detail:
        where.append(labelled("stage", stage.detail))
    # Handing a fix over is what puts its proof out of date.
    if proof and stage.name in (
        StageName.DIAGNOSED,
        StageName.CHANGED,
        StageName.PROVEN,
        StageName.FOUND,
    ):
        where.append(
            labelled("proof", proof, (f". {key_name('groups.prove', 'v')} shows the proof."))
        )
    where.append(labelled("next", (stage.next_step, "accent")))
    about = line((f"{size_words(group)} · first seen {ago(group.since)} · {group.id}", "muted"))
    returned = {case.id for case in stage.came_back}
    elsewhere = [case for case in stage.came_back if case.group not in group.ids]
    ordered = sorted(
        [*elsewhere, *cases], key=lambda case: (case.id not in returned, case.status != PENDING)
    )
    listed = [_case_line(group, case, width, has_come_back=case.id in returned) for case in ordered]
    return paragraphs(where, diagnosis_lines(group), listed, [about])


def _case_line(group: Group, case: Case, width: int, *, has_come_back: bool) -> Line:
    is_waiting = case.status == PENDING
    notes = ["on the fix"] * has_come_back
    notes += [f"also {judge}" for judge in case.judges if judge != group.judge]
    notes += ["simulated"] * bool(case.persona)
    note = fit(" · ".join([*notes, ago(case.created_at)]), 30).rstrip()
    what_broke = case.what_broke_on(group.judge)
    status = "waiting" if is_waiting else PAST_TENSE.get(case.status, case.status)
    return line(
        (fit(what_broke, width - 12 - len(note)), "plain" if is_waiting else "muted"),
        (f" {note}", "muted"),
        gutter=[(fit(status, 11), "warn" if is_waiting else "muted")],
    )
