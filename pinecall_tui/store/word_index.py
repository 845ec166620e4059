"""Keeping the search index, and the words that each case cites, in step with the calls."""

from sqlalchemy import text
from sqlmodel import Session, col, select

from pinecall_tui.core.text import as_words
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.what_broke import cited_words
from pinecall_tui.models.query import fold
from pinecall_tui.store.files import Store
from pinecall_tui.store.schema.tables import CallRecord, CaseRecord

_INDEX = text(
    "insert or replace into case_words"
    ' (rowid, words, status, judge, agent, source, env, "group", version)'
    " values (:seq, :words, :status, :judge, :agent, :source, :env, :group, :version)"
)
_CITE = text("update cases set cited = :cited where seq = :seq and cited is not :cited")
OPTIMIZE = text("insert into case_words (case_words) values ('optimize')")
UNINDEX = text("delete from case_words where rowid = :seq")


def index_cases(store: Store, session: Session, placed: list[tuple[int, Case]]) -> None:
    wanted = col(CallRecord.id).in_([case.source_call for _, case in placed])
    logs: dict[str | None, Call] = {
        record.id: Call(record.id, record.env, store.cache.parsed(record.entries) or [])
        for record in session.exec(select(CallRecord).where(wanted))
    }
    rows = [{"seq": seq, **_words_of(case, logs.get(case.source_call))} for seq, case in placed]
    session.connection().execute(_INDEX, rows)
    cited = [
        {"seq": seq, "cited": _cited(case, logs.get(case.source_call))} for seq, case in placed
    ]
    session.connection().execute(_CITE, cited)


def _cited(case: Case, call: Call | None) -> str | None:
    return cited_words(call, case.broke[0]) if call and case.broke else None


def index_cases_of(store: Store, session: Session, call_ids: list[str]) -> None:
    born = session.exec(select(CaseRecord).where(col(CaseRecord.source_call).in_(call_ids)))
    wires = [(record.seq, store.cache.parsed(record.body)) for record in born]
    if placed := [(seq, Case.from_wire(wire)) for seq, wire in wires if wire]:
        index_cases(store, session, placed)


def _words_of(case: Case, call: Call | None) -> dict[str, str]:
    words = [case.name, case.persona or "", *case.judges, *(broke.reason for broke in case.broke)]
    words += [*case.lines, *(case.golden.get("memory") or ())]
    for moment in call.moments if call else ():
        words += [moment.text, moment.result or ""]
    columns = {
        "words": " ".join(dict.fromkeys(map(as_words, words))),
        "status": case.status,
        "judge": " ".join(case.judges),
        "agent": case.agent,
        "source": case.source,
        "env": case.source_env,
        "group": case.group or "",
        "version": str(case.wire.get("source_version") or ""),
    }
    return {name: fold(value) for name, value in columns.items()}
