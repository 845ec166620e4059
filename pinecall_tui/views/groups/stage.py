"""A group's stage: in a cell, on the line of all stages, and as the command that comes next."""

from pinecall_tui.core.text import command
from pinecall_tui.models.cases.case import SETTING, Group
from pinecall_tui.models.groups.stages import Stage, StageName, Step
from pinecall_tui.views.lines import Line, Role, Span, labelled, line, width_of

_ROLES: dict[StageName, Role] = {
    StageName.FOUND: "plain",
    StageName.CONFIRMED: "good",
    StageName.CAME_BACK: "bad",
}
_MEANINGS = {
    StageName.FOUND: "Calls broke the judge",
    StageName.DIAGNOSED: "A model has proposed a cause and a fix",
    StageName.CHANGED: "Your corner or your working tree has a change",
    StageName.PROVEN: "Your proof says yes, and is up to date",
    StageName.WITH_TEAM: "The team has the fix",
    StageName.IN_PRODUCTION: "Real callers get the fix, or a share of them",
    StageName.CONFIRMED: "Production's calls are better with it",
    StageName.CAME_BACK: "A call in production broke the judge on the fix",
}
LEGEND = tuple(
    line(words, gutter=[(f"{name:>13}  ", _ROLES.get(name, "accent"))])
    for name, words in _MEANINGS.items()
)


def stage_span(stage: Stage) -> Span:
    return (stage.name, _ROLES.get(stage.name, "accent"))


def step_span(stage: Stage) -> Span:
    return ("-", "muted") if stage.step == Step.NONE else (stage.step, "plain")


def stages_line(stage: Stage, width: int) -> Line:
    """The line ends in one of its two last stages."""
    unused = StageName.CONFIRMED if stage.name == StageName.CAME_BACK else StageName.CAME_BACK
    names = [name for name in StageName if name != unused]
    here = names.index(stage.name)
    # The earlier ones are not marked as done, since a user can skip any of them.
    spans: list[Span] = [(name, "muted") for name in names]
    spans[here] = (f"[{stage.name}]", _ROLES.get(stage.name, "key") if here else "key")
    arrow = " → " if width_of(" → ".join(text for text, _ in spans)) <= width else "→"
    return line(*[part for span in spans for part in ((arrow, "muted"), span)][1:])


def stage_lines(stage: Stage) -> list[Line]:
    """For a reader with no screen."""
    detail = f". {stage.detail}" if stage.detail else ""
    return [
        labelled("stage", stage_span(stage), detail),
        labelled("next", (stage.next_step, "accent")),
    ]


def next_command(group: Group, stage: Stage) -> str | None:
    """None where the shell has no one command for the step."""
    is_setting = group.proposal and group.proposal.kind == SETTING
    about_group = {
        Step.DIAGNOSE: "cases propose",
        Step.APPLY: "cases apply" if is_setting else "cases brief",
        Step.EDIT_CODE: "cases brief",
        Step.PROVE: "prove",
        Step.DEPLOY: "ship deployed",
        Step.WATCH: "ship status",
        Step.APPROVE: "cases approve",
    }
    if stage.step == Step.SHIP:
        return command("pinecall-tui", "ship", "start", "--team", names=[group.id])
    if verb := about_group.get(stage.step):
        return command("pinecall-tui", *verb.split(), names=[group.id])
    if stage.step == Step.HAND_OVER:
        return command("pinecall-tui", "agent", "push", "--team", agent=group.agent)
    if stage.step == Step.DISMISS:
        words = ("pinecall-tui", "cases", "dismiss")
        return command(*words, names=[group.id], judge_was_wrong=group.judge)
    if stage.step == Step.OPEN_NEW_GROUP and stage.new_group:
        return command("pinecall-tui", "cases", "show", names=[stage.new_group])
    return None


def command_lines(group: Group, stage: Stage) -> list[Line]:
    words = next_command(group, stage)
    return [labelled("", (words, "key"))] if words else []
