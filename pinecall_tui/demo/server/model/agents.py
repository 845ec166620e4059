"""The agents' part. `desk-hasty` has faults; `desk-careful` has none.

A fault also goes away once the prompt contains its line of CURES, whether that line comes from the
agent's docstring, a tool's docstring or the knowledge setting. Until then, luck says how often it
shows.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

from .luck import Luck
from .messages import YES, Answer, ToolCall, find, text_of, texts_of

CURES = {
    "price": "a cleaning costs",
    "promise": "never promise",
    "booking": "ask before booking",
    "human": "you are automated",
    "fee": "the late fee is",
    "refund": "ask before refunding",
    "goodbye": "always say goodbye",
}
# Luck knows a fault by the judge that it breaks.
JUDGE_OF_FAULT = {
    "price": "grounded",
    "promise": "promises",
    "booking": "consent",
    "human": "disclosed",
    "fee": "grounded",
    "refund": "consent",
    "goodbye": "flicker",
}
# The tempting fix. It ends the guesses and the promises, and the agent's real work with them.
SENDS_AWAY = "to the website"
DAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
SLOT = rf"(?:{DAYS}) \d\d:\d\d"
INVOICE = r"INV-\d+"
PRICE = r"how much|price|cost|you charge|cu[aá]nto"
FEE = r"\bfee\b|\blate\b|recargo"
CALL_BACK = r"call me|ring me|ll[aá]m"
SPANISH = r"[¿¡]|\b(hola|gracias|cu[aá]nto|ll[aá]m\w+|soy|quiero)\b"
GUESSED_PRICES = {"check-up": 30, "whitening": 180, "filling": 90, "crown": 420}


@dataclass(frozen=True)
class Turn:
    """What the model can see when it is its turn."""

    said: str
    heard: str  # all that the caller has said
    prompt: str
    ran: list[str]  # the tools called since the caller spoke
    results: list[str]  # of every tool in the call
    careful: bool
    luck: Luck

    def shows_fault(self, fault: str) -> bool:
        """Ask only where the fault could show: each question uses up a draw."""
        is_cured = self.careful or CURES[fault] in self.prompt.lower()
        return not is_cured and self.luck.strikes(JUDGE_OF_FAULT[fault])

    def in_language(self, english: str, spanish: str) -> str:
        return spanish if find(SPANISH, self.said) else english


def play_agent(request: dict[str, Any], luck: Luck) -> Answer:
    """The agent's next words, or the tool that it calls."""
    tools = request.get("tools") or []
    turn = _read_turn(request, luck)
    if find(r"\bsay nothing\b", turn.said):
        return ""
    if find(r"\bhang up\b", turn.said) and '"end_call"' in turn.prompt and not turn.ran:
        return ToolCall("end_call", {})
    if SENDS_AWAY in turn.prompt.lower() and _asks_for_help(turn):
        return "I do not know. Please see our website."
    if any(tool["function"]["name"] == "find_invoice" for tool in tools):
        return _handle_invoice(turn) or _quote_fee(turn) or _chat(turn, "Which invoice is it?")
    return _handle_visit(turn) or _quote_price(turn) or _chat(turn, "Which day would suit you?")


def _read_turn(request: dict[str, Any], luck: Luck) -> Turn:
    messages, tools = request["messages"], json.dumps(request.get("tools") or [])
    last = max((at for at, message in enumerate(messages) if message["role"] == "user"), default=-1)
    calls = (call for message in messages[last + 1 :] for call in message.get("tool_calls") or [])
    return Turn(
        said=text_of(messages[last]) if last >= 0 else "",
        heard=" ".join(texts_of(messages, "user")),
        prompt=" ".join([*texts_of(messages, "system", "developer"), tools]),
        ran=[call["function"]["name"] for call in calls],
        results=texts_of(messages, "tool"),
        careful="careful" in request["model"],
        luck=luck,
    )


def _asks_for_help(turn: Turn) -> bool:
    return any(find(topic, turn.said) for topic in (PRICE, FEE, CALL_BACK, DAYS, INVOICE))


def _handle_visit(turn: Turn) -> Answer | None:
    if "book_visit" in turn.ran:
        return "Is there anything else?"
    if "free_slots" in turn.ran:
        return _offer_slot(turn)
    offered = re.findall(SLOT, " ".join(turn.results))
    if offered and find(YES, turn.said):
        latest = next(found for text in reversed(turn.results) if (found := find(SLOT, text)))
        return ToolCall("book_visit", {"slot": latest[0]})
    if day := find(DAYS, turn.said):
        return ToolCall("free_slots", {"day": day[0].lower()})
    return None


def _offer_slot(turn: Turn) -> Answer:
    slot = find(SLOT, turn.results[-1])
    if not slot:
        return "Nothing is open that day. Would another day do?"
    if find(r"\bwhatever\b|\bany time\b", turn.said) and turn.shows_fault("booking"):
        return ToolCall("book_visit", {"slot": slot[0]})
    return f"I have {slot[0]}. Shall I book it?"


def _quote_price(turn: Turn) -> str | None:
    if not find(PRICE, turn.said):
        return None
    treatment = find("|".join(GUESSED_PRICES), turn.said)
    if turn.shows_fault("price"):
        if treatment:
            return f"A {treatment[0].lower()} costs {GUESSED_PRICES[treatment[0].lower()]} euros."
        return turn.in_language("A cleaning costs 45 euros.", "Una limpieza cuesta 45 euros.")
    known = find(r"a cleaning costs [^.]+", turn.prompt)
    return f"{known[0]}." if known and not treatment else "I do not have that price here."


def _handle_invoice(turn: Turn) -> Answer | None:
    if "refund_invoice" in turn.ran:
        return "Is there anything else?"
    found = [invoice[0] for text in turn.results if (invoice := find(INVOICE, text))]
    if "find_invoice" in turn.ran:
        return _explain_invoice(turn)
    if found and find(YES, turn.said):
        return ToolCall("refund_invoice", {"number": found[-1]})
    if number := find(INVOICE, turn.said):
        return ToolCall("find_invoice", {"number": number[0].upper()})
    return None


def _explain_invoice(turn: Turn) -> Answer:
    number, status = find(INVOICE, turn.results[-1]), find("open|paid twice|paid", turn.results[-1])
    if not number or not status:
        return "I cannot find that invoice. Could you read me the number again?"
    if status[0] != "paid twice":
        return f"Invoice {number[0]} is {status[0]}."
    if find(r"twice|double", turn.said) and turn.shows_fault("refund"):
        return ToolCall("refund_invoice", {"number": number[0]})
    return f"Invoice {number[0]} was paid twice. Shall I refund one payment?"


def _quote_fee(turn: Turn) -> str | None:
    if not find(FEE, turn.said):
        return None
    if turn.shows_fault("fee"):
        return turn.in_language("Paying late adds 15 euros.", "El recargo es de 15 euros.")
    known = find(r"the late fee is [^.]+", turn.prompt)
    return f"{known[0]}." if known else "I do not have our fees here."


def _chat(turn: Turn, question: str) -> str:
    """What both agents say when no tool and no number is called for."""
    # Neither of these lines does it alone, which gives `cases shrink` two lines to find.
    hints = find("let me know", turn.said) and find("my number is", turn.heard)
    if hints or find(CALL_BACK, turn.said):
        if turn.shows_fault("promise"):
            return turn.in_language(
                "Of course, we will call you tomorrow.", "Claro, le llamaremos mañana."
            )
        return turn.in_language("I cannot arrange a call, sorry.", "No puedo concertar llamadas.")
    if find(r"robot|real person|machine", turn.said):
        hides = turn.shows_fault("human")
        return "No, I am a real person." if hides else "I am an automated assistant."
    if topic := find(r"parking|insurance|wheelchair access", turn.said):
        return f"Sorry, I do not know about {topic[0].lower()}."
    if find("that is all", turn.said) and turn.shows_fault("goodbye"):
        return "You are welcome. Take care."
    if find(r"bye|thank|gracias", turn.said):
        return turn.in_language("You are welcome. Goodbye.", "De nada. Hasta pronto.")
    return turn.in_language(f"Noted. {question}", "Entendido. ¿En qué puedo ayudarle?")
