"""Each fault of the scripted agents, and its cure."""

import pytest

from pinecall_tui.demo.project import TEMPLATE
from pinecall_tui.demo.server.model.agents import CURES, play_agent
from pinecall_tui.demo.server.model.judges import give_verdict
from pinecall_tui.demo.server.model.messages import ToolCall
from tests.support import lines

SLOTS = ("free_slots", '["tuesday 10:30", "tuesday 16:00"]')
INVOICE = ("find_invoice", '{"number": "INV-1042", "status": "paid twice"}')


def play(said, tool, *, prompt="", tool_doc="", model="desk-hasty"):
    name, result = tool
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": said}]
    if result:
        messages.append({"role": "assistant", "tool_calls": [{"function": {"name": name}}]})
        messages.append({"role": "tool", "content": result})
    tools = [{"function": {"name": name, "description": tool_doc}}]
    return play_agent({"model": model, "messages": messages, "tools": tools})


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


def test_the_template_contains_no_cure():
    source = "".join(file.read_text() for file in TEMPLATE.glob("agents/*/agent.py")).lower()
    assert "maple clinic" in source
    assert [cure for cure in CURES.values() if cure in source] == []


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
