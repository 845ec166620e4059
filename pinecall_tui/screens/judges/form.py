"""Writing a judge: the form, a trial on past calls, then saving. The draft outlives each step."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from pinecall_tui.actions.judges import edit
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.judges.judge import ORG, Draft, Judge
from pinecall_tui.screens.frame.context import AppContext, catching
from pinecall_tui.screens.judges.blanks import blanks_of, draft_of
from pinecall_tui.screens.judges.calls_dialog import CallsDialog
from pinecall_tui.screens.judges.trials import Result, Trials, Way
from pinecall_tui.views.lines import Line, line, paragraphs
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.form import Form

T = TypeVar("T")
_SHARED = line((edit.SHARED, "warn"))


class JudgeEditor:
    """With no judge it writes a new one."""

    def __init__(
        self, context: AppContext, agent: str, judge: Judge | None, saved: Callable[[str], object]
    ) -> None:
        self._context, self._agent, self.judge, self._saved = context, agent, judge, saved
        # Whose past calls a draft is tried on.
        self.env = context.scope.watched_env
        self._is_busy = False

    def ask(self) -> None:
        if self._is_busy:
            raise Problem("The gateway is still working on this draft. Try again in a moment.")
        self._form = Form(
            f"Edit {self.judge.name}" if self.judge else "A new judge",
            blanks_of(self.judge, self._agent),
            self._offer_trial,
            lines=[_SHARED],
            verb="Next",
            check=lambda values: draft_of(values, self.judge),
            subject=("judge", self._agent),
        )
        self._context.app.push_screen(self._form)

    def _offer_trial(self, _typed: dict[str, str]) -> None:
        if self._form.changes:
            self._review()
        else:
            self._context.say("Nothing was changed.")

    def _review(self, *lines: Line) -> None:
        """No answer is on enter: it opens by itself, and each answer spends or writes."""
        draft = draft_of(self._form.values, self.judge)
        trials = Trials(self._context.session.pinned_to(self.env), self._agent, self.judge, draft)
        keyed = (("T", trials.on_labels), ("t", trials.on_last_calls))
        ways = {key: way for key, way in keyed if way}
        answers = [
            *(Answer(key, way.label, partial(self._try, draft, way)) for key, way in ways.items()),
            Answer("S", "Save untried", lambda: self._save(draft)),
            Answer("e", "Edit", self.ask),
        ]
        costs = [way.cost for way in ways.values()]
        body = paragraphs([line((draft.question, "strong"))], lines, costs, [_SHARED])
        self._context.app.push_screen(Dialog(f"{draft.name}, not saved yet", body, answers))

    def _try(self, draft: Draft, way: Way) -> None:
        context, env, title = self._context, self.env, f"{draft.name}, not saved yet"
        answers = [Answer("S", "Save it", lambda: self._save(draft)), Answer("e", "Edit", self.ask)]

        def show(result: Result) -> None:
            lines = [*result.lines, _SHARED]
            context.app.push_screen(CallsDialog(context, title, lines, result.rows, env, answers))

        self._send(f"Trying {draft.name}", way.run, show)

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
            self._review(line((f"{doing} failed. {problem}", "bad")))

        self._context.work(doing, work, done, catching(Problem, refused))
        self._is_busy = True
