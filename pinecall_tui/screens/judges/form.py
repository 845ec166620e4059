"""Writing a judge: the form, a trial on past calls, then saving. The draft outlives each step."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from pinecall_tui.actions.judges import edit
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.judges import AGENT, ORG, Draft, Judge, Trial, check_draft
from pinecall_tui.screens.frame.context import AppContext, catching
from pinecall_tui.views.judges.report import trial_lines
from pinecall_tui.views.lines import Line, line, paragraphs
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.form import Blank, Form

T = TypeVar("T")
TRIED_CALLS = 10


class JudgeEditor:
    """With no judge it writes a new one."""

    def __init__(
        self, context: AppContext, agent: str, judge: Judge | None, saved: Callable[[str], object]
    ) -> None:
        self._context, self._agent, self.judge, self._saved = context, agent, judge, saved
        # Whose past calls a draft is tried on.
        self.env = context.scope.watched_env
        self._is_busy = False

    def _blanks(self) -> list[Blank]:
        question = Blank(
            "question", "Question", help="A yes means that the call held.", is_long=True
        )
        if self.judge:
            return [replace(question, value=self.judge.question)]
        owners = {AGENT: f"{self._agent} alone", ORG: "every agent"}
        return [
            Blank("name", "Name", hint="says-the-price"),
            replace(question, hint="Did the agent say the price?"),
            Blank("owner", "It judges", AGENT, options=owners),
        ]

    def ask(self) -> None:
        if self._is_busy:
            raise Problem("The gateway is still working on this draft. Try again in a moment.")
        self._form = Form(
            f"Edit {self.judge.name}" if self.judge else "A new judge",
            self._blanks(),
            self._offer_trial,
            lines=[line((edit.SHARED, "warn"))],
            verb="Next",
            check=self._draft_of,
            subject=("judge", self._agent),
        )
        self._context.app.push_screen(self._form)

    def _draft_of(self, typed: dict[str, str]) -> Draft:
        if self.judge:
            return check_draft(replace(Draft.of(self.judge), question=typed["question"]))
        if not typed["name"]:
            raise Problem("A judge needs a name, such as says-the-price.")
        return check_draft(Draft(typed["name"], typed["question"]))

    def _offer_trial(self, _typed: dict[str, str]) -> None:
        if not self._form.changes:
            self._context.say("Nothing was changed.")
            return
        self._review([line(edit.cost_words(TRIED_CALLS))])

    def _review(self, lines: list[Line], *, is_tried: bool = False) -> None:
        """No answer is on enter: it opens by itself, and each answer spends or writes."""
        draft = self._draft_of(self._form.values)
        answers = [
            Answer("S", "Save it" if is_tried else "Save untried", lambda: self._save(draft)),
            Answer("e", "Edit", self.ask),
        ]
        if not is_tried:
            answers.insert(0, Answer("t", f"Try it in {self.env}", lambda: self._try(draft)))
        body = paragraphs([line((draft.question, "strong"))], lines, [line((edit.SHARED, "warn"))])
        self._context.app.push_screen(Dialog(f"{draft.name}, not saved yet", body, answers))

    def _try(self, draft: Draft) -> None:
        session = self._context.session.pinned_to(self.env)

        def work() -> Trial:
            return edit.try_judge(session, self._agent, draft, last=TRIED_CALLS)

        def show(trial: Trial) -> None:
            self._review(trial_lines(trial), is_tried=True)

        self._send(f"Trying {draft.name}", work, show)

    def _save(self, draft: Draft) -> None:
        owner = self.judge.owner if self.judge else self._form.values["owner"]
        agent, is_edit = None if owner == ORG else self._agent, self.judge is not None

        def done(_: object) -> None:
            self._form.drop_draft()
            self._saved(draft.name)
            self._context.say(f"Saved {draft.name}, for the sandbox and production.", "good")

        self._send(
            f"Saving {draft.name}",
            lambda: edit.save(self._context.session, agent, draft, replace=is_edit),
            done,
        )

    def _send(self, doing: str, work: Callable[[], T], then: Callable[[T], object]) -> None:
        def done(outcome: T) -> None:
            self._is_busy = False
            then(outcome)

        def refused(problem: Problem) -> None:
            self._is_busy = False
            refusal = line((f"{doing} failed. {problem}", "bad"))
            self._review([refusal, line(edit.cost_words(TRIED_CALLS))])

        self._context.work(doing, work, done, catching(Problem, refused))
        self._is_busy = True
