"""The user's labels, sent or not, and the calls that wait for one. None has a caller's words."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple, replace

from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.models.cases.decisions import REFUSED, SENDING, WAITING
from pinecall_tui.models.judges.calibration import Pair
from pinecall_tui.models.judges.judge import Draft, Judge
from pinecall_tui.models.judges.labels import SENT, Label, Labelled, draft_key, question_key
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store

BATCH = "calls to label"
_COLUMNS = "call, judge, agent, env, held, not_before, state, problem"
_INSERT = f"insert into labels ({_COLUMNS}) values (?, ?, ?, ?, ?, ?, ?, ?)"
_VERDICT_COLUMNS = "call, judge, wording, held"
_INTO_VERDICTS = f"into label_verdicts ({_VERDICT_COLUMNS}) values (?, ?, ?, ?)"


def _labels(store: Store, where: str, *values: object) -> list[Label]:
    """Oldest first. The gateway drops a label with its erased call."""
    rows = store.state.rows(
        f"select {_COLUMNS}, id from labels where {where}"
        " and not exists (select 1 from erasures where key = labels.call) order by id",
        values,
    )
    return [replace(label, held=bool(label.held)) for label in (Label(*row) for row in rows)]


def unsent(store: Store) -> list[Label]:
    return _labels(store, "state in (?, ?)", WAITING, SENDING)


def pending(store: Store) -> list[Label]:
    """The unsent and the refused."""
    return _labels(store, "state != ?", SENT)


def make_due(store: Store, label: Label) -> None:
    """One that is being sent keeps that state, since it may have arrived."""
    with store.state.transaction() as connection:
        connection.execute(
            "update labels set not_before = 0, state = replace(state, ?, ?) where id = ?",
            (REFUSED, WAITING, label.id),
        )


def read_labelled(store: Store, judge: Judge, agent: str | None, env: str) -> Labelled:
    """Against the judge as it is worded now. An agent of None is all of them."""
    where = "judge = ? and env = ? and agent = coalesce(?, agent)"
    made = _labels(store, where, judge.name, env, agent)
    if not made:
        return Labelled()
    verdicts = _verdicts(store, judge.name, question_key(judge.question))
    verdicts |= _verdicts(store, judge.name, draft_key(Draft.of(judge)))
    kept = _latest([label for label in made if label.state != REFUSED])
    pairs = [Pair(label.call, label.held, verdicts.get(label.call)) for label in kept]
    return Labelled(_latest(made), pairs)


def _latest(labels: list[Label]) -> list[Label]:
    by_call = {label.call: label for label in labels}
    return sorted(by_call.values(), key=lambda label: -label.id)


def _verdicts(store: Store, judge: str, wording: str) -> dict[str, bool | None]:
    sql = "select call, held from label_verdicts where judge = ? and wording = ?"
    rows = store.state.rows(sql, [judge, wording])
    return {call: None if held is None else bool(held) for call, held in rows}


def save_verdicts(
    store: Store, judge: str, wording: str, verdicts: Mapping[str, bool | None]
) -> None:
    store.prepare_state()
    with store.state.transaction() as connection:
        connection.executemany(
            f"insert or replace {_INTO_VERDICTS}",
            [(call, judge, wording, held) for call, held in verdicts.items()],
        )


def add(store: Store, label: Label) -> Label:
    """On disk when this returns. An earlier one of its call stays until it is sent, for undo."""
    store.prepare_state()
    with store.state.transaction() as connection:
        return replace(label, id=connection.execute(_INSERT, astuple(label)[:-1]).lastrowid or 0)


def withdraw(store: Store, label: Label) -> bool:
    """False when it may have arrived."""
    with store.state.transaction() as connection:
        sql = "delete from labels where id = ? and state in (?, ?)"
        return bool(connection.execute(sql, (label.id, WAITING, REFUSED)).rowcount)


def update(store: Store, label: Label) -> bool:
    """False when it was withdrawn or replaced first."""
    with store.state.transaction() as connection:
        if label.state == SENT:
            older = "delete from labels where call = ? and judge = ? and id < ?"
            connection.execute(older, (label.call, label.judge, label.id))
        sql = "update labels set state = ?, not_before = ?, problem = ? where id = ?"
        values = (label.state, label.not_before, label.problem, label.id)
        return bool(connection.execute(sql, values).rowcount)


def has_any(store: Store) -> bool:
    return bool(store.state.rows("select 1 from labels limit 1"))


def move_all(source: Store, target: Store) -> int:
    """With the judges' verdicts; how many labels. A call that `target` has labelled stays so."""
    target.prepare_state()
    with source.state.transaction() as taking:
        rows = taking.execute(f"select {_COLUMNS} from labels order by id").fetchall()
        verdicts = taking.execute(f"select {_VERDICT_COLUMNS} from label_verdicts").fetchall()
        with target.state.transaction() as adding:
            known = set(adding.execute("select call, judge from labels"))
            rows = [row for row in rows if row[:2] not in known]
            adding.executemany(_INSERT, rows)
            adding.executemany(f"insert or ignore {_INTO_VERDICTS}", verdicts)
        taking.execute("delete from labels")
        taking.execute("delete from label_verdicts")
    return len(rows)


def correct(store: Store, call: str | None, judge: str, *, held: bool) -> None:
    """A decision on the call's case has replaced the user's label on the gateway."""
    # The decision is made, whatever becomes of this.
    with suppress(StoreProblem):
        for label in _labels(store, "call = ? and judge = ?", call, judge)[-1:]:
            update(store, add(store, replace(label, held=held, state=SENT, problem=None)))


def drop_refused(store: Store, judge: str, agent: str, env: str) -> None:
    where = "state = ? and judge = ? and agent = ? and env = ?"
    for label in _labels(store, where, REFUSED, judge, agent, env):
        withdraw(store, label)


def batch_key(judge: Judge, agent: str, env: str) -> str:
    return f"{env}/{agent}/{judge.name}/{question_key(judge.question)}"


def cached_batch(store: Store, judge: Judge, agent: str, env: str) -> list[str]:
    """The ids of calls, in the order in which to show them."""
    return document(store, BATCH, batch_key(judge, agent, env)) or []
