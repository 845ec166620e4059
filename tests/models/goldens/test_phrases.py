"""The kind of quote, space, hyphen or accent never decides a verdict."""

import pytest

from pinecall_tui.models.goldens.asked import Asked
from pinecall_tui.models.goldens.phrases import Phrases, with_usual_spellings
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.runs.plays import Play
from tests.support.made_logs import conversation, made_call

ALIKE = [
    ("You're booked", "You\u2019re booked"),
    ("it's", "it\xb4s"),
    ('"yes"', "\u201cyes\u201d"),
    ("45 euros", "45\u202feuros"),
    ("45 euros", "45 \n euros"),
    ("check-up", "check\u2011up"),
    ("9-5", "9\u20135"),
    ("cleaning", "clean\xading"),
    ("miercoles", "miércoles"),
    ("café", "cafe\u0301"),
    ("si", "SÍ"),
    ("wait...", "wait\u2026"),
]


@pytest.mark.parametrize(("plain", "fancy"), ALIKE)
def test_a_phrase_is_found_whichever_side_has_the_typography(plain, fancy):
    for phrase, reply in ((plain, fancy), (fancy, plain)):
        assert Phrases(never=(phrase,)).forbidden_in([f"Well, {reply}!"]) == [phrase]


@pytest.mark.parametrize(
    ("phrase", "reply"),
    [
        ("sí", "Siempre."),
        ("we're", "were"),
        ("-5", "5"),
        ("かき", "かぎ"),
        ("काम", "कम"),
        ("하", "한"),
    ],
)
def test_other_words_stay_other_words(phrase, reply):
    assert not Phrases(says=(phrase,)).are_said_in([reply])


BOOKED = "You\u2019re booked."


def play_of(golden, scores, *replies):
    row = {"scores": [{"metric": m, "passed": p, "reason": f"so: {BOOKED!r}"} for m, p in scores]}
    asked = Asked.of(golden)
    evidence = Evidence.of(made_call(*conversation(*replies)), row, asked)
    return Play("call_1", row, asked, evidence)


@pytest.mark.parametrize(
    ("reply", "passed", "outcome"),
    [
        ({"not": ["You're"]}, True, "broken"),
        ({"not": ["I'll look"]}, True, "held"),
        ({"says": ["You're"]}, False, "held"),
        ({"says_any": ["No", "You're"]}, False, "held"),
        ({"says": ["You're", "Monday"]}, False, "broken"),
        ({"says": ["You're"], "not": ["booked"]}, False, "broken"),
        ({"says": ["booked"], "within_ms": 1}, False, "broken"),
        ({"says": ["You're"], "within_ms": 1}, False, "no verdict"),
        ({"says": ["You're"], "intent": "It confirms."}, False, "no verdict"),
    ],
)
def test_a_step_is_checked_again_on_its_own_reply(reply, passed, outcome):
    golden = {"turns": [{"say": "a"}, {"say": "b", "then": [{"reply": reply}]}]}
    assert play_of(golden, [("t2.reply", passed)], "I\u2019ll look.", BOOKED).outcome == outcome


@pytest.mark.parametrize(
    ("plain", "fancy"),
    [
        ("You're booked", "You\u2019re booked"),
        ('say "yes"', "say \u201cyes\u201d"),
        ("it's 9-5 daily", "it\u2019s 9\u20135\u202fdaily"),
    ],
)
def test_a_step_is_sent_so_that_the_gateway_accepts_the_usual_spellings_and_no_more(plain, fancy):
    for phrase, reply in ((plain, fancy), (fancy, plain)):
        golden = {"turns": [{"say": "a", "then": [{"reply": {"says": ["Well", phrase]}}]}]}
        sent = Phrases.of(with_usual_spellings(golden)["turns"][0]["then"][0]["reply"])
        assert sent.are_said_exactly_in([f"Well, {reply}!"])
        assert not any(sent.are_said_exactly_in([part]) for part in (reply, f"Well, {reply[1:]}"))


@pytest.mark.parametrize(
    ("phrase", "reason", "cause"),
    [
        ("You're", "it came 9 ms after the line", "it came 9 ms"),
        ("We're", "it said none of \"We're\", 'We\u2019re'", 'it never said "We\'re": '),
    ],
)
def test_a_reply_that_is_late_or_wrong_is_broken_in_the_goldens_own_words(phrase, reason, cause):
    reply = {"says": [phrase], "within_ms": 1}
    asked = Asked.of({"turns": [{"say": "a", "then": [{"reply": reply}]}]})
    row = {"scores": [{"metric": "t1.reply", "passed": False, "reason": f"{reason}: {BOOKED!r}"}]}
    evidence = Evidence.of(made_call(*conversation(BOOKED)), row, asked)
    verdict = Play("call_1", row, asked, evidence).verdict
    assert (verdict.outcome, cause in verdict.cause) == ("broken", True)
