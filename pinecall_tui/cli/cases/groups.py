"""`cases groups`, `show GROUP`, `propose`, `apply`, `persona` and `brief`."""

import argparse
import sys

from pinecall_tui import actions
from pinecall_tui.actions.cases import find
from pinecall_tui.actions.groups import fix
from pinecall_tui.actions.groups.brief import cache_for_brief, write_brief
from pinecall_tui.actions.groups.stage_check import read_stages
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.cases.listing import case_table, note_if_offline
from pinecall_tui.cli.markdown import answer_or_share
from pinecall_tui.cli.table import Cell
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import PENDING, STATUS_NAMES, Group
from pinecall_tui.models.groups.stages import Stage, step_after_diagnosis
from pinecall_tui.models.settings.knobs import KNOWLEDGE
from pinecall_tui.models.settings.versions import CORNER_PLACES
from pinecall_tui.models.wire.personas import ProposedPersona
from pinecall_tui.views.diff import value_diff_lines
from pinecall_tui.views.groups import diagnosis
from pinecall_tui.views.groups.stage import command_lines, stage_lines, stage_span, step_span
from pinecall_tui.views.lines import Line, labelled, line, paragraphs


def list_groups(args: argparse.Namespace, session: Session) -> int:
    note_if_offline(args, session)
    found = find.list_groups(session, offline=args.offline)
    stages = read_stages(session, found, offline=args.offline)
    document = [group.wire | stages[group.id].wire for group in found]
    return output.answer(args, document, lambda: _group_table(found, stages))


def _group_table(found: list[Group], stages: dict[str, Stage]) -> list[Line]:
    if not found:
        return [line("There are no groups. A group appears when a call breaks a judge.")]
    ordered = sorted(found, key=lambda group: (not stages[group.id].is_open, -group.since))
    headings = ["group", "judge", "agent", "cases", "status", "stage", "next", "cause"]
    return output.table(headings, (_row(group, stages[group.id]) for group in ordered))


def _row(group: Group, stage: Stage) -> list[Cell]:
    status = STATUS_NAMES.get(group.status, group.status).lower()
    return [
        (group.id, "accent"),
        (group.judge, "tool"),
        group.agent,
        f"{group.size:,}",
        (status, "plain" if group.status == PENDING else "muted"),
        stage_span(stage),
        step_span(stage),
        group.cause,
    ]


def show_group(args: argparse.Namespace, session: Session) -> int:
    group, members = find.find_group(session, args.name, offline=args.offline)
    stage = read_stages(session, [group], offline=args.offline)[group.id]
    return answer_or_share(
        args,
        session,
        {"group": group.wire | stage.wire, "cases": [case.wire for case in members]},
        lambda: paragraphs(
            _group_lines(group, stage), case_table([case.headline for case in members])
        ),
        lambda: actions.share.group_report(session, group, stage, members, offline=args.offline),
    )


def _group_lines(group: Group, stage: Stage) -> list[Line]:
    return paragraphs(
        [diagnosis.group_heading(group)],
        [*diagnosis.diagnosis_lines(group), *stage_lines(stage), *command_lines(group, stage)],
    )


def propose(args: argparse.Namespace, session: Session) -> int:
    group, _ = find.find_group(session, args.group)
    output.progress("Diagnosing, for one eval")
    group = fix.diagnose(session, group)
    try:
        stage = read_stages(session, [group], offline=False)[group.id]
    except Problem:  # the eval is spent, so its diagnosis is shown whatever else fails
        stage = step_after_diagnosis(group)
    return output.answer(args, group.wire | stage.wire, lambda: _group_lines(group, stage))


def apply(args: argparse.Namespace, session: Session) -> int:
    if args.prod:
        raise Problem(
            "A setting is applied to your sandbox corner, to be tried first. Drop --prod."
        )
    plan = fix.plan_apply(session, find.find_group(session, args.group)[0])
    if args.append and plan.where != KNOWLEDGE:
        raise Problem(f"Only knowledge can be added to, and this sets {plan.where}. Drop --append.")
    append = args.append or (not args.replace and _ask_to_append(plan))
    saved = fix.apply(session, plan, append=append)
    after, version = plan.value(append=append), saved.version.number
    is_new = version != plan.corner.version.number
    outcome = f"is now v{version}" if is_new else f"had this already, and stays v{version}"
    heading = output.done(
        (plan.where, "strong"), f" of {saved.agent}: {CORNER_PLACES[saved.name]} {outcome}"
    )
    applied = {"where": plan.where, "before": plan.before, "after": after}
    return output.answer(
        args,
        saved.settings.wire | {"applied": applied},
        lambda: paragraphs([heading], value_diff_lines(plan.before, after)),
    )


def _ask_to_append(plan: fix.ApplyPlan) -> bool:
    """False to write the proposal as it is. --yes does not choose between the two."""
    if plan.appended is None:
        return False
    lead = f"As proposed, this would remove knowledge that {plan.corner.agent} has"
    shown = [line((f"{lead}:", "warn")), *value_diff_lines(plan.before, plan.after)]
    output.print_lines(shown, sys.stderr)
    if not output.can_ask():
        raise Problem(
            "Nothing was written. Pass --append to add to the knowledge, or --replace to drop it."
        )
    if output.is_answered_yes("Keep that knowledge, and add the new words to it?"):
        return True
    if output.is_answered_yes("Replace that knowledge with the new words?"):
        return False
    raise Problem("Nothing was changed.")


def persona(args: argparse.Namespace, session: Session) -> int:
    group, _ = find.find_group(session, args.group)
    output.progress("Writing a persona, for one eval")
    made = fix.make_persona(session, group)
    return output.answer(
        args,
        made,
        lambda: paragraphs(*(_persona_lines(group, persona) for persona in made["personas"])),
    )


def _persona_lines(group: Group, made: ProposedPersona) -> list[Line]:
    heading = output.done((made["name"], "accent"), f" is now a persona of {group.agent}")
    fields = {name: made.get(name) for name in ("about", "goal", "style")}
    return [heading, *(labelled(f"  {name}", str(text)) for name, text in fields.items() if text)]


def brief(args: argparse.Namespace, session: Session) -> int:
    note_if_offline(args, session)
    group, _ = find.find_group(session, args.group, offline=args.offline)
    if not args.offline:
        output.progress("Reading the group's calls")
        cache_for_brief(session, group)
    text = write_brief(session, group)
    return output.answer_text(args, {"group": group.wire, "brief": text}, text)
