"""A judge as the fields of a form, and back."""

from itertools import combinations

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import listed
from pinecall_tui.models.judges.judge import AGENT, ORG, READS, Draft, Judge, check_draft
from pinecall_tui.widgets.form import Blank, Values, list_items, list_text

_ANSWERS = {"verdict": "held or broken", "score": "a score, 1 to 5", "choice": "a choice"}
_WHENS = {"always": "every call", "simulations": "simulations", "trigger": "a trigger"}
_READS = {
    ",".join(reads): listed(("the call", *reads))
    for size in range(len(READS) + 1)
    for reads in combinations(READS, size)
}
_READS_HELP = "The agent's prompt, the evidence that it had, or facts about the call."


def blanks_of(judge: Judge | None, agent: str) -> list[Blank]:
    draft = Draft.of(judge) if judge else Draft("", "")
    reads = ",".join(read for read in READS if read in draft.reads)
    settings = [
        Blank(
            "question",
            "Question",
            draft.question,
            "Did the agent say the price?",
            "For held or broken, a yes means that the call held.",
            is_long=True,
        ),
        Blank("answer", "Answers", draft.answer, options=_ANSWERS),
        Blank(
            "choices",
            "Choices",
            list_text(draft.choices),
            "only for a choice",
            "The answers that it picks from, one on each line.",
            is_long=True,
        ),
        Blank("when", "Runs on", draft.when, options=_WHENS),
        Blank(
            "trigger",
            "Trigger",
            draft.trigger or "",
            "only for a trigger",
            "Which calls it judges, such as: the caller asks for a price.",
        ),
        Blank("reads", "Reads", reads, help=_READS_HELP, options=_READS),
    ]
    if judge:
        return settings
    owners = {AGENT: f"{agent} alone", ORG: "every agent"}
    name = Blank("name", "Name", hint="says-the-price")
    return [name, *settings, Blank("owner", "Judges", AGENT, options=owners)]


def draft_of(values: Values, judge: Judge | None) -> Draft:
    name = judge.name if judge else values["name"]
    choices = list_items(values["choices"], Draft.of(judge).choices if judge else ())
    trigger = values["trigger"].strip()
    if not name:
        raise Problem("A judge needs a name, such as says-the-price.")
    if values["answer"] == "choice" and len(set(choices)) <= 1:
        raise Problem("A choice needs two answers or more. Type each on its own line in Choices.")
    if values["answer"] != "choice" and choices:
        raise Problem("Set Answers to a choice, or empty Choices.")
    if values["when"] == "trigger" and not trigger:
        raise Problem("Say in Trigger which calls it judges.")
    if values["when"] != "trigger" and trigger:
        raise Problem("Set Runs on to a trigger, or empty Trigger.")
    return check_draft(
        Draft(
            name,
            values["question"],
            values["answer"],
            tuple(dict.fromkeys(choices)),
            values["when"],
            trigger or None,
            tuple(filter(None, values["reads"].split(","))),
        )
    )
