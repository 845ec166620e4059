"""Labelling by key: each label is on disk at once, and can be taken back until it is sent."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from pinecall_tui import sync
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem, StoreProblem
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.judges.judge import Judge
from pinecall_tui.models.judges.labels import Label, Labelled, held_by, judgment_of, question_key
from pinecall_tui.store import labels
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.files import Store


class Undone(NamedTuple):
    label: Label
    # The gateway cannot remove a label. Only another one replaces it.
    was_sent: bool


def why_not_label(judge: Judge) -> str | None:
    if judge.answer == "verdict":
        return None
    return f"{judge.name} answers with a {judge.answer}. Only held or broken can be labelled."


def record_label(store: Store, call: Call, label: Label) -> Label:
    """With the judge's verdict, which then outlives the cached log."""
    if judgment := judgment_of(call, label.judge):
        wording = question_key(judgment.question)
        labels.save_verdicts(store, label.judge, wording, {call.id: held_by(judgment)})
    return labels.add(store, label)


def retry_label(store: Store, label: Label) -> None:
    labels.make_due(store, label)


def discard_label(store: Store, label: Label) -> None:
    if not labels.withdraw(store, label):
        raise Problem("This label may have arrived already. To change it, label the call again.")


class LabelQueue:
    """One judge's calls, in the session's environment. Only `fill` asks the gateway."""

    def __init__(self, session: Session, agent: str, judge: Judge) -> None:
        self.session, self.agent, self.judge = session, agent, judge
        self._store, made = session.store, self.labelled.labels
        # Labels left unsent by an earlier run of the app can be undone as well.
        self._history = [label for label in reversed(made) if label.is_unsent]
        done = {label.call for label in made}
        batch = labels.cached_batch(self._store, judge, agent, session.env)
        self._calls = [call for call in batch if call not in done]

    @property
    def labelled(self) -> Labelled:
        return labels.read_labelled(self.session.store, self.judge, self.agent, self.session.env)

    @property
    def left(self) -> int:
        return len(self._calls)

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def next_call(self) -> Call | None:
        """With its verdicts. One that was erased meanwhile is passed over."""
        while self._calls:
            if (call := cached_call(self._store, self._calls[0])) and call.entries:
                return call
            self._calls.pop(0)
        return None

    def fill(self, calls: Sequence[str] = ()) -> list[str]:
        """Reads these calls, or else finds a batch. Give the result to `take`."""
        self._store.prepare()
        context, env = self.session.sync_context, self.session.env
        for call_id in calls:
            if not ((call := cached_call(self._store, call_id)) and call.judgments):
                sync.pull.pull_call(context, call_id, env)
        if calls:
            return list(calls)
        labels.drop_refused(self._store, self.judge.name, self.agent, env)
        done = {label.call for label in self.labelled.labels}
        return sync.labels.pull_batch(context, self.judge, self.agent, env, done)

    def take(self, calls: Sequence[str]) -> None:
        """They go after the call in view, so that it does not change under a key."""
        self._calls = list(dict.fromkeys([*self._calls, *calls]))

    def clear(self) -> None:
        self._calls = []

    def label(self, seen: Call, *, held: bool) -> Label:
        not_before = time.time() + self.session.config.undo_seconds
        label = Label(seen.id, self.judge.name, self.agent, self.session.env, held, not_before)
        try:
            label = record_label(self._store, seen, label)
        except StoreProblem as problem:
            raise StoreProblem(f"Not saved, so nothing was labelled. {problem}") from None
        self._history.append(label)
        self.skip(seen)
        return label

    def skip(self, seen: Call) -> None:
        self._calls = [call for call in self._calls if call != seen.id]

    def undo(self) -> Undone:
        """Its call comes back either way, to be labelled again."""
        if not self._history:
            raise Problem("There is nothing to undo.")
        was_sent = not labels.withdraw(self._store, self._history[-1])
        label = self._history.pop()
        self._calls = list(dict.fromkeys([label.call, *self._calls]))
        return Undone(label, was_sent)
