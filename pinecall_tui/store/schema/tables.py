"""The schema of both files.

A change to a cache table raises CACHE_VERSION. A change to a state table raises STATE_VERSION
and adds a step to `migrations.STATE_STEPS`.
"""

from sqlalchemy import Index, MetaData, text
from sqlmodel import Field, SQLModel

from pinecall_tui.store.schema.conditions import IN_NIGHTLY


class CacheTable(SQLModel):
    metadata = MetaData()


class StateTable(SQLModel):
    metadata = MetaData()


class CaseRecord(CacheTable, table=True):
    __tablename__ = "cases"
    __table_args__ = (
        Index("cases_by_status_and_agent", "status", "agent"),
        Index("cases_by_status_and_judge", "status", "judge", "agent"),
        Index("cases_in_nightly", "agent", "name", sqlite_where=text(IN_NIGHTLY)),
    )

    # The moment of its birth in microseconds, so that every index is in order of age.
    seq: int = Field(primary_key=True)
    id: str = Field(unique=True)
    agent: str
    name: str = Field(index=True)
    status: str = Field(index=True)
    group_id: str | None = Field(index=True)
    source_call: str | None = Field(index=True)
    judge: str
    # Words of its call, which `word_index` writes again whenever the call changes or is erased.
    cited: str | None = None
    body: str
    # A reply that was asked for before this moment is older than the row, and may not replace it.
    written_at: float


class GroupRecord(CacheTable, table=True):
    __tablename__ = "groups"

    id: str = Field(primary_key=True)
    agent: str
    status: str
    since: float
    body: str
    written_at: float


class CallRecord(CacheTable, table=True):
    __tablename__ = "calls"

    id: str = Field(primary_key=True)
    env: str
    entries: str
    unreadable: str | None


class CallFactRecord(CacheTable, table=True):
    __tablename__ = "call_facts"

    call: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    last_seq: int
    value: str


class DocumentRecord(CacheTable, table=True):
    """A reply that is only ever read whole."""

    __tablename__ = "documents"

    kind: str = Field(primary_key=True)
    key: str = Field(primary_key=True)
    body: str


# Text is folded before it gets here, so the plainest tokenizer serves every script.
SEARCH_INDEX = """
create virtual table case_words using fts5(
    words, status, judge, agent, source, env, "group", version,
    tokenize = ascii, prefix = '1 2 3', columnsize = 0
)"""


class OutboxRecord(StateTable, table=True):
    __tablename__ = "outbox"
    # An id is never used twice, so an undo cannot take back a later decision.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    case_id: str
    agent: str
    env: str
    group_id: str | None
    seen_status: str
    seen_by: str | None
    status: str
    wrong_judges: str
    note: str | None
    not_before: float
    state: str
    found_status: str | None
    found_by: str | None
    problem: str | None


class RunPartRecord(StateTable, table=True):
    """One run of the gateway's. A suite that was split has several, under its first one's id."""

    __tablename__ = "run_parts"

    id: str = Field(primary_key=True)
    run_id: str = Field(index=True)
    env: str
    agent: str
    started_at: float = Field(index=True)
    is_finished: bool = False
    # Of the columns below, so that a reader can tell a change without reading them.
    digest: str = ""
    ask: str | None = None
    latencies: str = "{}"
    body: str = "null"
    evidence: str = "{}"


class ErasureRecord(StateTable, table=True):
    """What may not come back with the runs that started before: a call's id, a case's alias."""

    __tablename__ = "erasures"

    key: str = Field(primary_key=True)
    erased_at: float = Field(index=True)


class SpecResultRecord(StateTable, table=True):
    __tablename__ = "spec_results"

    id: int | None = Field(default=None, primary_key=True)
    env: str
    started_at: float = Field(index=True)
    call: str | None = Field(index=True)
    body: str


class ProofRecord(StateTable, table=True):
    __tablename__ = "proofs"

    id: str = Field(primary_key=True)
    subject_id: str = Field(index=True)
    asked_at: float
    body: str


class ProofPlayRecord(StateTable, table=True):
    """Never deleted: a proof that could start afresh could be repeated until it was lucky."""

    __tablename__ = "proof_plays"
    __table_args__ = (
        Index("proof_plays_by_sides", "agent", "after"),
        Index("proof_plays_by_run", "run", "golden", "number", unique=True),
    )

    id: int | None = Field(default=None, primary_key=True)
    agent: str
    # The fingerprints of the two sides, and the digest of the golden.
    before: str
    after: str
    golden: str
    side: str
    run: str
    number: int
    call: str | None
    outcome: str
    checks: str
    cost_usd: float | None


class DeployRecord(StateTable, table=True):
    """When a fix in the code reached production. It has counts, and no caller's words."""

    __tablename__ = "deploys"

    agent: str = Field(primary_key=True)
    # Empty when no group was named.
    group_id: str = Field(primary_key=True)
    deployed_at: float
    body: str


class SeenCaseRecord(StateTable, table=True):
    """A case that the cursor was on while it waited."""

    __tablename__ = "seen_cases"

    case_id: str = Field(primary_key=True)


class LabelRecord(StateTable, table=True):
    """The gateway counts labels but never lists them, so one that was sent stays here."""

    __tablename__ = "labels"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    call: str
    judge: str
    agent: str
    env: str
    held: bool
    not_before: float
    state: str
    problem: str | None


class LabelVerdictRecord(StateTable, table=True):
    """What one wording of a judge said of a call. A reason may quote, so none is kept."""

    __tablename__ = "label_verdicts"

    call: str = Field(primary_key=True)
    judge: str = Field(primary_key=True)
    # A `question_key` or a `draft_key`.
    wording: str = Field(primary_key=True)
    held: bool | None
