"""The gateway's code checks of a finished call, held against what the policy asked for."""

import re
import unicodedata
from dataclasses import dataclass

from pinecall_tui.core.text import Json, command, listed
from pinecall_tui.models.calls.call import AGENT, Call
from pinecall_tui.models.goldens.phrases import plain_spelling
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.verdict import Check, Verdict, check_of_judge, decide
from pinecall_tui.models.wire.judging import Checked, CheckVerdict

_SKIPPED, _DEFERRED = "skipped", "deferred"
_CONSENT = "consent"
_TALK_SHARE, _INTERRUPTION_DELAY = "talk_share", "interruption_delay"


@dataclass(frozen=True)
class CodeChecks:
    # The gateway's reply, with each check that it passed too easily put right.
    reply: Checked
    verdict: Verdict


def code_checks_of(reply: Checked, policy: Json, call: Call) -> CodeChecks:
    rows = [_corrected(row, policy, call) for row in reply["verdicts"]]
    asked = _asked_for(policy, call)
    checks = [
        check_of_judge(row["check"], row["status"], row["detail"])
        for row in rows
        if row["check"] in asked or row["status"] not in (_SKIPPED, _DEFERRED)
    ]
    lost = sorted(asked - {row["check"] for row in rows})
    checks += [Check(name, None, "the gateway did not make this check") for name in lost]
    if not reply["passed"] and all(row["status"] != Outcome.BROKEN for row in rows):
        checks.append(Check("checks", False, "the gateway says that the call broke"))
    return CodeChecks({**reply, "verdicts": rows}, decide(filter(None, checks), call.log))


def _asked_for(policy: Json, call: Call) -> set[str]:
    """The others are made when the call gives them something to go on."""
    wanted = {
        "errors": True,
        _CONSENT: call.last("tool.call") is not None,
        "register": policy.get("banned"),
        "latency": _budgeted(policy, call),
        "talk": _TALK_SHARE in policy.get("budget", {}),
    }
    return {name for name, is_wanted in wanted.items() if is_wanted}


def _budgeted(policy: Json, call: Call) -> list[str]:
    """A spoken call in which nobody cut in was not slow to give way."""
    is_uninterrupted = call.is_spoken and not any(m.data.get("interrupted") for m in call.moments)
    left_out = (_TALK_SHARE, _INTERRUPTION_DELAY) if is_uninterrupted else (_TALK_SHARE,)
    return [name for name in policy.get("budget", {}) if name not in left_out]


def _corrected(row: CheckVerdict, policy: Json, call: Call) -> CheckVerdict:
    if row["check"] == _CONSENT and row["status"] in (_SKIPPED, _DEFERRED):
        return _consent_as_judged(row, call)
    if row["status"] != Outcome.HELD:
        return row
    # The gateway passes a budget when any one of its measures was taken, and names those.
    unmeasured = [name for name in _budgeted(policy, call) if name not in row["detail"].split()]
    if row["check"] == "latency" and unmeasured:
        detail = f"no turn of this call carried {listed(unmeasured, 'or')}; {row['detail']}"
        return {**row, "status": _SKIPPED, "detail": detail}
    if row["check"] == "register" and (said := _banned_said(policy.get("banned", []), call)):
        return {**row, "status": Outcome.BROKEN, "detail": f"the agent said {'; '.join(said)}"}
    return row


def _consent_as_judged(row: CheckVerdict, call: Call) -> CheckVerdict:
    """The code check needs confirmations in the log, which the gateway does not write yet."""
    for judgment in call.judgments:
        if judgment.judge == _CONSENT and judgment.verdict in (Outcome.HELD, Outcome.BROKEN, "na"):
            status = Outcome.BROKEN if judgment.verdict == Outcome.BROKEN else Outcome.HELD
            return {**row, "status": status, "detail": f"by the consent judge: {judgment.reason}"}
    if call.last("tool.call") is None:
        return row
    judge = command("pinecall-tui", "calls", "judge", names=[call.id])
    step = f"switch the consent judge on, and run `{judge}`"
    return {**row, "detail": f"{row['detail']}. To check it, {step}"}


def _banned_said(banned: list[str], call: Call) -> list[str]:
    """The gateway misses a word that has a curly quote in it, or a dash or an ellipsis after it."""
    turns = [plain_spelling(moment.text) for moment in call.moments if moment.kind == AGENT]
    words = {plain_spelling(word): word for word in reversed(banned)}
    return [
        f"{written!r} in turn {number}"
        for number, turn in enumerate(turns, 1)
        for word, written in words.items()
        if word and _contains(turn, word)
    ]


def _contains(text: str, word: str) -> bool:
    """A phrase matches anywhere, and a lone word only whole: `can` is not in `can't`."""
    if " " in word:
        return word in text
    return any(
        not (
            _goes_on(word[0], text[: found.start()][::-1])
            or _goes_on(word[-1], text[found.end() :])
        )
        for found in re.finditer(re.escape(word), text)
    )


def _goes_on(edge: str, beyond: str) -> bool:
    next_letter = beyond[1:2] if beyond[:1] == "'" else beyond[:1]
    return _is_spaced_letter(edge) and _is_spaced_letter(next_letter)


def _is_spaced_letter(letter: str) -> bool:
    """Of a script that puts spaces between its words, unlike Chinese, Japanese and Thai."""
    return (
        bool(letter)
        and unicodedata.category(letter)[0] in "LMN"
        and not unicodedata.name(letter, "").startswith(("CJK", "HIRAGANA", "KATAKANA", "THAI"))
    )
