"""A group's buttons that lead to a fix: diagnose, apply, the brief and a persona."""

from pinecall_tui import actions, widgets
from pinecall_tui.actions.groups.stage import stage_of
from pinecall_tui.actions.settings.edit import why_not_read
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import listed
from pinecall_tui.models.cases.case import KNOWLEDGE, SETTING, Group
from pinecall_tui.models.settings.versions import CORNER_PLACES, Corner
from pinecall_tui.screens import settings
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.diff import value_diff_lines
from pinecall_tui.views.groups.diagnosis import next_step_of
from pinecall_tui.views.lines import line, paragraphs


def diagnose(context: AppContext, group: Group, *, asks: bool = False) -> None:
    """`asks` is for a user who has not been shown its cost."""

    def run() -> None:
        context.work(
            f"Diagnosing {group.judge} on {group.agent}, for one eval",
            lambda: actions.groups.fix.diagnose(context.session, group),
            lambda found: context.say(
                f"Diagnosed. {stage_of(context.session, found).next_step}", "good"
            ),
        )

    if group.proposal:
        title = "Diagnose again"
        words = "This group has a diagnosis. Another costs one eval, and replaces it for everyone."
    elif asks:
        title = "Diagnose"
        words = f"A model reads the {group.judge} cases and proposes a fix. That costs one eval."
    else:
        run()
        return
    context.app.push_screen(
        widgets.dialogs.Dialog(
            f"{title}?", [line(words)], [widgets.dialogs.Answer("enter", title, run)]
        )
    )


def why_not_apply(context: AppContext, group: Group) -> str | None:
    if group.proposal is None or group.proposal.kind not in (SETTING, KNOWLEDGE):
        return f"There is no setting to apply. {next_step_of(group)}"
    return why_not_read(context.session)


def ask_to_apply(context: AppContext, group: Group) -> None:
    if group.proposal and group.proposal.kind == KNOWLEDGE:
        settings.knowledge.ask_to_add_words(context, group)
        return
    context.work(
        f"Reading the settings of {group.agent}",
        lambda: actions.groups.fix.plan_apply(context.session, group),
        lambda plan: context.app.push_screen(_apply_dialog(context, plan)),
    )


def _apply_dialog(
    context: AppContext, plan: "actions.groups.fix.ApplyPlan"
) -> "widgets.dialogs.Dialog":
    def write(*, append: bool) -> None:
        context.work(
            f"Applying {plan.where}",
            lambda: actions.groups.fix.apply(context.session, plan, append=append),
            done,
        )

    def done(saved: Corner) -> None:
        number = saved.version.number
        words = "was already there, in" if number == plan.corner.version.number else "is saved as"
        context.say(
            (
                f"The new {plan.where} {words} v{number} of {corner}. "
                f"{key_name('groups.prove', 'v')} proves it."
            ),
            "good",
        )

    agent, corner = plan.corner.agent, CORNER_PLACES[plan.corner.name]
    lead = [line((plan.where, "strong"), f" of {agent}, in {corner}. Production is not touched.")]
    replaced = value_diff_lines(plan.before, plan.after)
    if plan.appended is None:
        unset = [] if plan.before else [line(("Not set now.", "muted"))]
        answers = [widgets.dialogs.Answer("enter", "Apply", lambda: write(append=False))]
        return widgets.dialogs.Dialog(
            "Apply the setting", paragraphs(lead, unset + replaced), answers
        )
    lines = paragraphs(
        lead,
        [
            line(("Added to what the agent knows:", "accent")),
            *value_diff_lines(plan.before, plan.appended),
        ],
        [line(("Replacing it, as proposed, would remove knowledge:", "warn")), *replaced],
    )
    answers = [
        widgets.dialogs.Answer("enter", "Add to the knowledge", lambda: write(append=True)),
        widgets.dialogs.Answer("R", "Replace it", lambda: write(append=False)),
    ]
    return widgets.dialogs.Dialog("Apply the setting", lines, answers)


def show_brief(context: AppContext, group: Group) -> None:
    """Copied at once. Not every terminal takes a copy, so a file is offered too."""
    brief = actions.groups.brief.write_brief(context.session, group)

    def save() -> None:
        context.say(
            f"Saved as {context.short(actions.groups.brief.save_brief(context.session, group.id))}",
            "good",
        )

    context.copy(brief, "the brief")
    lines = [
        line((row, "strong" if row.startswith("#") else "plain")) for row in brief.splitlines()
    ]
    answers = [
        widgets.dialogs.Answer("s", "Save as a file", save),
        widgets.dialogs.Answer("y", "Copy again", lambda: context.copy(brief, "the brief")),
    ]
    context.app.push_screen(
        widgets.dialogs.Dialog("Copied: paste it into your assistant", lines, answers)
    )


def make_persona(context: AppContext, group: Group) -> None:
    if not group.size:
        raise Problem("This group has no call left to make a persona from.")
    context.work(
        f"Writing a persona like the {group.judge} callers, for one eval",
        lambda: actions.groups.fix.make_persona(context.session, group),
        lambda made: context.say(
            f"Saved the persona {listed([persona['name'] for persona in made['personas']])}.",
            "good",
        ),
    )
