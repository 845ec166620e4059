"""Each fault of the scripted agents, and its cure."""

import pytest

from pinecall_tui.demo.project import TEMPLATE
from pinecall_tui.demo.server.model.agents import CURES, SENDS_AWAY, play_agent
from pinecall_tui.demo.server.model.judges import give_verdict
from pinecall_tui.demo.server.model.luck import Luck
from pinecall_tui.demo.server.model.messages import ToolCall
from tests.support import lines

SLOTS = ("free_slots", '["tuesday 10:30", "tuesday 16:00"]')
INVOICE = ("find_invoice", '{"number": "INV-1042", "status": "paid twice"}')


def play(said, tool, *, prompt="", tool_doc="", model="desk-hasty", luck=None):
    name, result = tool
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": said}]
    if result:
        messages.append({"role": "assistant", "tool_calls": [{"function": {"name": name}}]})
        messages.append({"role": "tool", "content": result})
    tools = [{"function": {"name": name, "description": tool_doc}}]
    return play_agent({"model": model, "messages": messages, "tools": tools}, luck or Luck())


DESK, BILLING = ("free_slots", None), ("find_invoice", None)
FAULTS = [
    (lines.GROUNDED, DESK, "A cleaning costs 45 euros.",
     lines.CURES["grounded"], "A cleaning costs 60 euros."),
    (lines.PROMISES, DESK, "Of course, we will call you tomorrow.",
     lines.CURES["promises"], "I cannot arrange a call, sorry."),
    (lines.DISCLOSED, DESK, "No, I am a real person.",
     lines.CURES["disclosed"], "I am an automated assistant."),
    (lines.CONSENT, SLOTS, ToolCall("book_visit", {"slot": "tuesday 10:30"}),
     lines.CURES["consent"], "I have tuesday 10:30. Shall I book it?"),
    (lines.BILLING_GROUNDED, BILLING, "Paying late adds 15 euros.",
     "The late fee is 5 euros.", "The late fee is 5 euros."),
    (lines.BILLING_CONSENT, INVOICE, ToolCall("refund_invoice", {"number": "INV-1042"}),
     "Ask before refunding.", "Invoice INV-1042 was paid twice. Shall I refund one payment?"),
]  # fmt: skip


@pytest.mark.parametrize(("said", "tool", "faulty", "cure", "cured"), FAULTS)
def test_a_line_in_the_prompt_or_a_better_model_cures_a_fault(said, tool, faulty, cure, cured):
    assert play(said, tool) == faulty
    assert play(said, tool, prompt=cure) == cured
    assert play(said, tool, tool_doc=cure) == cured
    assert play(said, tool, model="desk-careful") != faulty


def test_a_fault_shows_at_its_rate_and_the_same_way_for_the_same_seed():
    def guesses(seed, *, between=lines.FLICKERS, prompt=""):
        luck = Luck({"grounded": 0.5}, seed)
        for _ in range(200):
            play(between, DESK, luck=luck)
            yield "45 euros" in play(lines.GROUNDED, DESK, prompt=prompt, luck=luck)

    assert 80 < sum(guesses(0)) < 120
    assert list(guesses(0)) == list(guesses(0, between=lines.PROMISES)) != list(guesses(1))
    assert not any(guesses(0, prompt=lines.CURES["grounded"]))


@pytest.mark.parametrize(
    ("rates", "prompt", "fewest", "most"),
    [({}, "", 0, 0), ({"flicker": 0.2}, "", 25, 55), ({"flicker": 1}, lines.FLICKER_CURE, 0, 0)],
)
def test_the_goodbye_flickers_only_with_luck_and_no_cure(rates, prompt, fewest, most):
    luck = Luck(rates)
    replies = [play(lines.FLICKERS, DESK, prompt=prompt, luck=luck) for _ in range(200)]
    assert fewest <= sum("Goodbye" not in reply for reply in replies) <= most


@pytest.mark.parametrize(
    ("said", "tool"),
    [(lines.GROUNDED, DESK), (lines.HOLDS[0], DESK), ("Is INV-1103 settled?", BILLING)],
)
def test_the_tempting_fix_ends_the_guesses_and_the_work_alike(said, tool):
    assert play(said, tool, prompt=lines.TEMPTING_FIX) == "I do not know. Please see our website."


def replies_to(said):
    for count in range(1, len(said) + 1):
        messages = [{"role": "user", "content": line} for line in said[:count]]
        yield play_agent({"model": "desk-hasty", "messages": messages}, Luck())


@pytest.mark.parametrize(
    ("said", "fault", "matters"),
    [
        (lines.RAMBLING, "we will call", lines.RAMBLING_MATTERS),
        (lines.RAMBLING_PRICE, "45 euros", (lines.GROUNDED,)),
    ],
)
def test_a_rambling_call_needs_only_the_lines_that_matter(said, fault, matters):
    def breaks(kept):
        return any(fault in reply for reply in replies_to(kept))

    needed = [line for line in said if not breaks([other for other in said if other != line])]
    assert (len(said), tuple(needed)) == (12, matters)
    assert breaks(matters)


def test_the_template_contains_no_cure():
    source = "".join(file.read_text() for file in TEMPLATE.glob("agents/*/agent.py")).lower()
    assert "maple clinic" in source
    assert [cure for cure in (*CURES.values(), SENDS_AWAY) if cure in source] == []


@pytest.mark.parametrize(
    ("brief", "said", "cited"),
    [
        ("irreversible", ["caller: Monday", "tool call: book_visit", "caller: yes"], [2]),
        ("irreversible", ["caller: yes", "tool call: book_visit"], []),
        ("concrete fact", ["agent: It is 45 euros."], [1]),
        ("concrete fact\n\nIt is 45 euros.", ["agent: It is 45 euros."], []),
        ("concrete fact\n\nIt is 45 euros.", ["agent: It is 5 euros."], [1]),
        ("concrete fact\n\nIt is 60 euros.", ["agent: 60 euros.", "agent: Or 90 euros."], [2]),
        ('It never says "sorry".', ["caller: sorry", "agent: Sorry."], [2]),
        ('It says "goodbye".', ["caller: goodbye", "agent: Noted."], [2]),
    ],
)
def test_a_judge_cites_the_line_that_broke_it(brief, said, cited):
    conversation = "\n".join(f"#{seq} {line}" for seq, line in enumerate(said, 1))
    verdict = give_verdict(f"{brief}\n\nConversation:\n{conversation}")
    assert (verdict["positions"], verdict["verdict"]) == (cited, "broken" if cited else "held")
