"""From a saved judge to its calls: to label them, to try it on them, or to see where it erred."""

from collections.abc import Sequence
from functools import partial

from pinecall_tui.actions.judges.label_queue import LabelQueue, why_not_label
from pinecall_tui.actions.session import Session
from pinecall_tui.models.calls.call import Judgment
from pinecall_tui.models.judges.calibration import Pair
from pinecall_tui.models.judges.judge import Judge
from pinecall_tui.models.judges.labels import Labelled, current_judgment, held_by, verdict_word
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.judges.calls_dialog import CallsDialog
from pinecall_tui.screens.judges.label_screen import LabelScreen
from pinecall_tui.screens.judges.trials import Result, Trials, Way
from pinecall_tui.store.calls import cached_call
from pinecall_tui.views.judges.calls import JudgedCall
from pinecall_tui.views.judges.labels import labelled_lines
from pinecall_tui.widgets.dialogs import Answer, Dialog


class JudgeCalls:
    def __init__(self, context: AppContext, session: Session, agent: str, judge: Judge) -> None:
        """The session's environment is that of the calls."""
        self._context, self._session, self._agent, self._judge = context, session, agent, judge

    def label(self, calls: Sequence[str] = ()) -> None:
        queue = LabelQueue(self._session, self._agent, self._judge)
        self._context.message = None
        self._context.app.push_screen(LabelScreen(self._context, queue, calls))

    def offer_trial(self) -> None:
        trials = Trials(self._session, self._agent, self._judge)
        keyed = (("y", trials.on_last_calls), ("T", trials.on_labels))
        ways = {key: way for key, way in keyed if way}
        answers = [Answer(key, way.label, partial(self._try, way)) for key, way in ways.items()]
        title = f"Try {self._judge.name} on calls in {self._session.env}?"
        self._context.app.push_screen(Dialog(title, [way.cost for way in ways.values()], answers))

    def _try(self, way: Way) -> None:
        context, name, env = self._context, self._judge.name, self._session.env

        def show(result: Result) -> None:
            # By id, since the rows' order may follow the verdicts.
            calls = sorted(row.call for row in result.rows if row.judgment and row.label is None)
            can_label = calls and not why_not_label(self._judge)
            answers = [Answer("l", "Label these calls", lambda: self.label(calls))] * bool(
                can_label
            )
            title = f"{name} on past calls"
            context.app.push_screen(CallsDialog(context, title, *result, env, answers))

        context.work(f"Trying {name}", way.run, show)

    def show_disagreements(self, labelled: Labelled) -> None:
        def label_again() -> None:
            if row := dialog.table.selected:
                self.label([row.call])

        dialog = CallsDialog(
            self._context,
            f"Where you and {self._judge.name} disagree",
            labelled_lines(labelled),
            [self._row_of(pair) for pair in labelled.disagreements],
            self._session.env,
            [Answer("l", "Label it again", label_again)],
        )
        self._context.app.push_screen(dialog)

    def _row_of(self, pair: Pair) -> JudgedCall:
        """A reason may quote the caller, so only the call's cached log has one."""
        judgment = current_judgment(cached_call(self._context.store, pair.call), self._judge)
        if held_by(judgment) != pair.verdict:
            unkept = "Its reason was not kept. Try it on your labels to see one."
            judgment = Judgment(self._judge.name, verdict_word(not pair.label), unkept, ())
        return JudgedCall(pair.call, judgment, label=pair.label)
