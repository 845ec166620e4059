"""Asking a knowledge base the questions of a retrieval golden."""

from collections.abc import Sequence
from dataclasses import dataclass

from pinecall_tui import gateway
from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.core.text import count, listed
from pinecall_tui.models.retrieval import Question, plain_place, retrieval_verdict
from pinecall_tui.models.verdict import Verdict
from pinecall_tui.models.wire.declaration import AttachedBase
from pinecall_tui.models.wire.knowledge import RetrievalScore


@dataclass(frozen=True)
class Retrieval:
    score: RetrievalScore
    verdict: Verdict
    # The base's. Empty when the gateway does not know them.
    files: list[str]
    warnings: list[str]


def attached_base(pool: AgentPool, agent: str) -> AttachedBase:
    """Only its process can say: a base in the agent's code wins over one in its settings."""
    pool.process_for(agent)
    bases = gateway.apps.read_declaration(pool.session.gateway, agent).get("bases", [])
    if not bases:
        raise Problem(
            f"{agent} reads no knowledge base in {pool.session.env}. Attach one in its `bases` "
            "setting, or name one with --base."
        )
    if len(bases) > 1:
        names = listed([attached["base"] for attached in bases])
        raise Problem(f"{agent} reads {names}. Name one with --base.")
    return bases[0]


def evaluate_base(
    session: Session, attached: AttachedBase, questions: Sequence[Question], k: int | None
) -> Retrieval:
    """Without `k`, each question gets as many passages as one of the agent's turns."""
    client, base = session.gateway, attached["base"]
    try:
        files = gateway.knowledge.list_files(client, base)
    except Refused as refusal:
        if refusal.status != 404:
            raise
        raise Problem(
            f"There is no knowledge base {base} in {session.env}. Push its files first, or name "
            "another with --base."
        ) from None
    asked = [question.wire for question in questions]
    score = gateway.knowledge.score_retrieval(client, base, asked, k or attached.get("k"))
    for miss in score["misses"]:
        miss["expects"] = [*dict.fromkeys(map(plain_place, miss["expects"]))]
    warnings = []
    if 0 < (passages := sum(file["chunks"] for file in files)) <= score["k"]:
        warnings.append(
            f"The ranking is not tested: {base} has {count(passages, 'passage')}, and each "
            f"question gets up to {score['k']}. Lower --k."
        )
    if floor := attached.get("min_score"):
        warnings.append(
            f"The gateway's eval ignores the agent's min_score of {floor:g}, so a call may get "
            "fewer passages."
        )
    paths = [file["path"] for file in files]
    return Retrieval(score, retrieval_verdict(score, questions), paths, warnings)
