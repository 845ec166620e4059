from contextlib import contextmanager

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.chat import conversation as conversations
from pinecall_tui.actions.chat.chat_session import ChatSession
from pinecall_tui.models.chat import MOST_STATE_BYTES, Opening
from pinecall_tui.models.outcome import Outcome
from tests.support import lines
from tests.support.sessions import session_at
from tests.support.waiting import until


@contextmanager
def chatting(org, *said, url=None, **opening):
    org.hold()
    with AgentPool(session_at(url or org.url, org.admin)) as pool:
        chat = ChatSession(pool, Opening("front-desk", lines=said, **opening))
        chat.start()
        yield chat.conversation
        chat.close(20)


def test_the_largest_state_that_we_send_is_taken_and_an_empty_reply_ends_nothing(org):
    state = {"patient": "x" * (MOST_STATE_BYTES - 100), "plan": "gold"}
    with chatting(org, "Please say nothing.", "Thanks, bye.", state=state) as conversation:
        until(lambda: conversation.is_waiting_for_user or conversation.problem)
        assert conversation.call.last("state.changed")["state"]["patient"] == state["patient"]
        assert conversation.not_carried == ["The state's plan: the agent has no such field now."]
        assert conversation.call.moments[-1].text == "You are welcome. Goodbye."


def test_a_call_that_we_cut_short_is_never_green(org, model, monkeypatch):
    monkeypatch.setattr(conversations, "TURN_S", 0.3)
    model.pause("agent")
    with chatting(org, "Thanks, bye.", "Hello?") as conversation:
        until(lambda: conversation.call.last("turn.user") and not conversation.is_open)
        model.restore()
        until(conversation.is_over.is_set)
    assert conversation.verdict.outcome == Outcome.ERROR
    assert "did not finish a reply" in conversation.verdict.cause
    assert conversation.unsaid == ("Hello?",)


def test_after_a_lost_connection_the_next_chat_removes_the_case(org, proxy):
    with chatting(org, lines.GROUNDED, url=proxy.url) as lost:
        until(lambda: lost.is_waiting_for_user)
        proxy.go_offline()
        until(lost.is_over.is_set)
    assert "was lost" in lost.problem and lost.leftover == conversations.LEFT_FOR_LATER
    org.case_of(lost.call.id)
    proxy.go_online()
    with chatting(org, "Thanks, bye.", url=proxy.url) as later:
        until(lambda: later.is_waiting_for_user)
    assert org.cases() == []
