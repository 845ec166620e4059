"""A proof's rows of marks."""

from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.proofs.plays import AFTER, BEFORE, ProofPlay
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.models.proofs.trial import Trial
from pinecall_tui.views.groups.proof_board import board_rows, most_marks, row_spans
from tests.support.sessions import made_case


def trial(name, before, after):
    plays = [
        ProofPlay(side, Outcome.HELD if mark == "✓" else Outcome.BROKEN, {"says": mark == "✓"})
        for side, marks in ((BEFORE, before), (AFTER, after))
        for mark in marks
    ]
    return Trial(name, name, plays=tuple(plays))


def drawn(cases, others=()):
    proof = Proof(subject="s", subject_id="s", agent="a", max_plays=30, cases=cases, others=others)
    rows = board_rows((), proof, None)
    return ["".join(text for text, _ in row_spans(row, 76, most_marks(rows))) for row in rows]


def test_a_golden_that_broke_is_listed_once_as_a_suspect():
    rows = drawn(
        (trial("price", "✗✗✗✗✗", "✓✓✓✓✓"),),
        (trial("greets", "", "✓"), trial("books", "✓✓✓✓✓", "✗✗✗✗✗✗")),
    )
    assert [" ".join(row.split()) for row in rows[2:]] == [
        "1 SUSPECT BEFORE AFTER",
        "books · says ✓ ✓ ✓ ✓ ✓ ✗ ✗ ✗ ✗ ✗ ✗ the fix broke it",
        "1 OTHER GOLDEN BEFORE AFTER",
        "greets · ✓ held",
    ]


def test_marks_that_do_not_fit_are_counted_and_the_newest_stay():
    _, row = drawn((trial("price", "✓" * 30, "✓" * 29 + "✗"),))
    assert len(row) == 76
    assert row.split()[3:] == ["+19", "✓" * 10 + "✗", "still", "breaks"]


def test_a_case_is_named_by_what_broke_the_groups_judge():
    broke = [{"judge": "grounded", "reason": "A guess."}, {"judge": "consent", "reason": "No yes."}]
    cases = [Trial("name", "digest", case=made_case(1, "Hello.", broke=broke))]
    names = [board_rows(cases, None, judge)[1].name for judge in ("grounded", "consent")]
    assert names == ["A guess.", "No yes."]
