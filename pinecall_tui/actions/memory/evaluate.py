"""Running a project's memory tests: its recall golden and its extraction cases."""

import time
from collections.abc import Callable, Iterator

from pinecall_tui import gateway
from pinecall_tui.actions.memory.facts import why_not_open
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import AtLimit, Problem
from pinecall_tui.core.text import Json, count, whole_percent
from pinecall_tui.models.goldens.phrases import Phrases
from pinecall_tui.models.verdict import Check, Verdict, decide_checks
from pinecall_tui.models.wire.memory_tests import ExtractionResult, ExtractionRun, RecallScore

_LIMIT_WINDOW_S = 60
_MOST_WAITS = 5


def check_allowed(session: Session) -> None:
    if reason := why_not_open(session):
        raise Problem(reason)


def score_recall(session: Session, questions: list[Json], k: int | None) -> RecallScore:

    check_allowed(session)
    return gateway.memory_tests.score_recall(session.gateway, questions, k)


def recall_verdict(score: RecallScore, questions: list[Json]) -> Verdict:
    checks = [Check(miss["asks"], False, "a fact was not recalled") for miss in score["misses"]]
    is_whole = score["questions"] == len(questions) > 0 and score["recall_at_k"] == 1
    said = f"the gateway scored {score['questions']} of {count(len(questions), 'question')}"
    recall = Check(
        "recall", is_whole or None, f"{said}, and recalled {whole_percent(score['recall_at_k'])}%"
    )
    return decide_checks([*checks, recall])


def extraction_verdict(run: ExtractionRun) -> Verdict:
    """`cases` is how many were asked for."""
    checks = [Check(result["name"], result["held"]) for result in run["results"]]
    if left := run["cases"] - len(checks):
        checks.append(Check(count(left, "case"), None, "no result came"))
    return decide_checks(checks)


def run_extractions(
    session: Session, agent: str, cases: list[Json], say: Callable[[str], object]
) -> Iterator[ExtractionRun]:
    """A run for each request that the cases take. Some process must be running the agent."""

    for start in range(0, len(cases), gateway.memory_tests.MOST_CASES):
        batch = cases[start : start + gateway.memory_tests.MOST_CASES]
        run = _run_within_limit(session, agent, batch, say)
        if len(run["results"]) != len(batch):
            raise Problem(
                f"The gateway answered for {len(run['results'])} of "
                f"{count(len(batch), 'case')}. Run this again."
            )
        results = list(map(with_forbidden_found, batch, run["results"]))
        yield {**run, "results": results, "held": sum(result["held"] for result in results)}


def with_forbidden_found(case: Json, result: ExtractionResult) -> ExtractionResult:
    """The gateway misses a `never_says` that the model wrote with another quote or accent."""
    # Each reads `add · category · the fact`.
    kept = [
        op.split(" · ", 2)[-1] for op in result.get("wrote", ()) if op.startswith(("add", "update"))
    ]
    forbidden = Phrases(never=tuple(case.get("expect", {}).get("never_says", ())))
    if not (result["held"] and (said := forbidden.forbidden_in(kept))):
        return result
    detail = f"{said[0]!r} is in a fact that memory would keep"
    return {**result, "held": False, "broke": [{"check": "never_says", "detail": detail}]}


def _run_within_limit(
    session: Session, agent: str, cases: list[Json], say: Callable[[str], object]
) -> ExtractionRun:
    """Only a request that was turned away is sent again: it cost nothing."""

    for _ in range(_MOST_WAITS):
        try:
            return gateway.memory_tests.run_extraction(session.gateway, agent, cases)
        except AtLimit as limit:
            seconds = _LIMIT_WINDOW_S if limit.retry_after is None else limit.retry_after
            say(f"The gateway is at its limit of extraction runs. Waiting {seconds:.0f} s.")
            time.sleep(seconds)
    return gateway.memory_tests.run_extraction(session.gateway, agent, cases)


def join_runs(runs: list[ExtractionRun]) -> ExtractionRun:
    return {
        **runs[0],
        "cases": sum(run["cases"] for run in runs),
        "held": sum(run["held"] for run in runs),
        "took_ms": sum(run["took_ms"] for run in runs),
        "results": [result for run in runs for result in run["results"]],
    }
