"""The chat: the usual transcript, and a field that never gives up the keyboard."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical

from pinecall_tui.actions.agents.choose import known_agents
from pinecall_tui.actions.chat.chat_session import ChatSession
from pinecall_tui.actions.chat.conversation import Conversation, Phase, is_erased
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.calls.call import CALLER, Call
from pinecall_tui.models.chat import Opening
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.targets import CallTarget
from pinecall_tui.screens import editor
from pinecall_tui.screens.agents.picker import WHY_NO_AGENT, ask_for_agent, chosen_agent
from pinecall_tui.screens.chat.line_field import LineField
from pinecall_tui.screens.frame.context import AppContext, catching, in_thread, post
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.views.calls.result import outcome_span
from pinecall_tui.views.calls.transcript import happening_lines, in_flight_line
from pinecall_tui.views.chat import (
    ending_lines,
    heading_lines,
    not_carried_lines,
    restart_lines,
    unsaid_lines,
)
from pinecall_tui.views.lines import Line, Span, line, paragraphs, warning_line
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.turns import TurnPage

_QUIT_WAIT_S = 5.0
_READING = "The call is being read."
_ON_THE_CALL = ("again", "save", "hang_up", "open_call")
_OTHER_ACTIONS = ("new", "scroll", "back", "help", "agent_output")


class Chats:
    """What outlives the screen: the chat that was left last, and all that was typed."""

    def __init__(self, _context: AppContext) -> None:
        self.left: ChatSession | None = None
        self.draft = ""
        self.history: list[str] = []


class _Transcript(TurnPage, can_focus=False):
    """With the focus here, letters would be keys of the app."""


class ChatScreen(Frame):
    """It opens at once and never refuses, or the next letters would decide the cases below it."""

    BINDINGS = [
        bind("chat.again", "ctrl+r", "Say the same lines again, in a new call", footer="say again"),
        bind("chat.hang-up", "ctrl+g", "Hang up, and get the verdicts", footer="verdicts"),
        bind("chat.save", "ctrl+s", "Hang up, and save it as a golden", footer="save golden"),
        bind("chat.new", "ctrl+n", "Start a new chat, from nothing", footer="new"),
        bind("chat.close", "escape", "Hang up, and go back", footer="back", action="back"),
        bind("chat.help", "f1", "Help", footer="help"),
        bind("chat.agent", "f2", "Talk to another agent", footer="agent"),
        bind(
            "chat.open-call",
            "ctrl+o",
            "Hang up, and open the call, where you can keep it as a case",
        ),
        bind("chat.output", "ctrl+l", "The agent's output", action="agent_output"),
        bind("chat.previous-page", "pageup", "Scroll the transcript up", action="scroll(-1)"),
        bind("chat.next-page", "pagedown", "Scroll the transcript down", action="scroll(1)"),
    ]

    def __init__(self, context: AppContext, find_opening: Callable[[], Opening] | None) -> None:
        """`find_opening` may block. Without it, the chat that was left comes back."""
        super().__init__(context)
        self._chats = context.shared(Chats)
        self.page, self.field = _Transcript(), LineField(self._chats.history)
        self.page.follows_end, self.field.submitted = True, self._say
        self.chat: ChatSession | None = None
        self._find_opening = find_opening
        # While there is no chat.
        self._why_none = _READING if find_opening else WHY_NO_AGENT
        self._is_paint_posted = self._has_left = False
        # What waits for this call's verdicts.
        self._then: Callable[[], object] | None = None

    @property
    def env_in_view(self) -> str:
        return SANDBOX

    @property
    def first_pane(self) -> LineField:
        return self.field

    def compose_panes(self) -> ComposeResult:
        yield Vertical(self.page, self.field)

    def on_mount(self) -> None:
        if (left := self._chats.left) and is_erased(self.context.store, left.opening):
            left = self._chats.left = None
            self._chats.history.clear()
        if self._find_opening:
            in_thread(self.app, self._find_opening, self._step_in, catching(Problem, self._fail))
        elif left and self.session.agent in (None, left.opening.agent):
            self._chats.left = None
            self._show_chat(left)
            self.field.put(self._chats.draft)
            if not left.conversation.lines:
                left.start_over(left.opening)
        else:
            self._begin_with_chosen_agent()

    def on_unmount(self) -> None:
        self._has_left = True
        self._leave_chat()

    def _step_in(self, opening: Opening) -> None:
        if not self._has_left and self.chat is None:
            self._begin(opening)
            if not self.field.value:
                self.field.put(opening.next_line)
                self.field.select_all()

    def _fail(self, problem: Problem) -> None:
        self._why_none = str(problem)
        self.reload()

    def _begin_with_chosen_agent(self) -> None:
        if agent := chosen_agent(self.context):
            self._begin(Opening(agent))

    def _begin(self, opening: Opening) -> None:
        self._leave_chat()
        chat = ChatSession(self.context.pool, opening)
        self.context.at_stop(lambda: chat.close(_QUIT_WAIT_S))
        self._show_chat(chat)
        chat.start()
        self.reload()

    def _show_chat(self, chat: ChatSession) -> None:
        self.chat, chat.on_change = chat, self._paint_soon
        chat.watch_saves()

    def _leave_chat(self) -> None:
        if self.chat:
            self.chat.leave()
            self._chats.left, self._chats.draft = self.chat, self.field.value
        self.chat = self._then = None

    def take_key(self, key: events.Key) -> bool:
        """Asked only when the field has somehow lost the focus."""
        self.set_focus(self.field)
        if key.is_printable and key.character:
            self.field.type_text(key.character)
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "agent":
            return self.session.agent is None and len(known_agents(self.session)) > 1
        return action in (*_ON_THE_CALL, *_OTHER_ACTIONS)

    def why_not(self, action: str) -> str | None:
        if action not in _ON_THE_CALL:
            return None
        if self.chat is None:
            return self._why_none
        conversation = self.chat.conversation
        if not conversation.lines:
            return "Nothing has been said yet. Type a line first."
        return "The call has ended." if action == "hang_up" and not conversation.is_open else None

    @property
    def _chat(self) -> ChatSession:
        if self.chat is None:
            raise Problem(self._why_none)
        return self.chat

    def _say(self) -> None:
        chat = self._chat
        if text := self.field.take():
            chat.say(text)
            self.page.action_last()
            self.reload()

    def _paint_soon(self) -> None:
        if not self._is_paint_posted:
            self._is_paint_posted = True
            post(self.context.app, self.reload)

    def reload(self) -> None:
        self._is_paint_posted = False
        if self._has_left:
            return
        if (chat := self.chat) is None:
            self.page.set_title("Chat")
            why = self._why_none
            self.page.show([line((why, "muted")) if why == _READING else warning_line(why)])
            return
        conversation = chat.conversation
        self.page.set_title(f"Chat with {chat.opening.agent}")
        self.page.set_caption(_caption_of(conversation))
        self.page.show(paragraphs(*_blocks_of(chat), self._next_lines(chat)), conversation)
        self.field.placeholder = (
            "Type a line, then enter" if conversation.is_open else "Type to start a new call"
        )
        self.paint_bars()
        if self._then and conversation.is_over.is_set():
            then, self._then = self._then, None
            then()

    def _next_lines(self, chat: ChatSession) -> list[Line]:
        conversation, restart = chat.conversation, chat.restart
        lines = restart_lines(chat.opening.agent, restart) if restart else []
        is_ready = restart.is_ready if restart else conversation.is_over.is_set()
        if conversation.lines and is_ready:
            said = "line" if len(conversation.lines) == 1 else "lines"
            lines.append(
                line((self.context.key_of("chat.again"), "key"), f" says the same {said} again.")
            )
        return lines

    def _when_judged(self, then: Callable[[Call], object]) -> None:
        conversation, typed = self._chat.conversation, self.field.value

        def go_on() -> None:
            if self._chat.conversation is not conversation or not self.is_active:
                return
            if self.field.value != typed:
                # Another screen would take the rest of the line for its keys.
                raise Problem("You are typing, so the chat stays in view. Press that key again.")
            then(_spoken_call(conversation))

        conversation.finish()
        self._then = go_on
        self.reload()

    def action_again(self) -> None:
        self._chat.say_again()
        self.reload()

    def action_hang_up(self) -> None:
        self._chat.conversation.finish()
        self.reload()

    def action_save(self) -> None:
        self._when_judged(lambda call: editor.start.open_editor(self.context, call))

    def action_open_call(self) -> None:
        self._when_judged(lambda call: self.context.open(CallTarget(call.id, call.env)))

    def action_new(self) -> None:
        self._begin(Opening(self._chat.opening.agent))
        self.field.put("")

    def action_agent(self) -> None:
        ask_for_agent(self.context, self._begin_with_chosen_agent)

    def action_scroll(self, pages: int) -> None:
        self.page.move_by(pages * max(self.page.inner_height - 1, 1))

    def action_back(self) -> None:
        self._has_left = True
        self._leave_chat()
        self.app.pop_screen()


def _spoken_call(conversation: Conversation) -> Call:
    if not any(moment.kind == CALLER for moment in conversation.call.moments):
        raise Problem("No line reached the agent, so there is no call to keep.")
    return conversation.call


def _caption_of(conversation: Conversation) -> Span:
    if conversation.phase == Phase.OVER:
        is_blank = not (conversation.has_spoken or conversation.problem)
        return ("ended", "muted") if is_blank else outcome_span(conversation.verdict.outcome)
    doing = conversation.doing
    return (f"● {doing}", "good") if doing == Phase.LISTENING else (f"◌ {doing}…", "accent")


def _blocks_of(chat: ChatSession) -> list[list[Line]]:
    conversation = chat.conversation
    call, is_over = conversation.call, conversation.is_over.is_set()
    head = heading_lines(conversation.opening, conversation.process, conversation.warning)
    said = [
        *happening_lines(call, call.cited()),
        *map(in_flight_line, conversation.live.in_flight),
        *unsaid_lines(conversation.unsaid, is_over=is_over),
    ]
    ending = []
    if is_over and conversation.has_spoken:
        ending = ending_lines(call, conversation.verdict)
    elif conversation.problem and not chat.restart:
        ending = [warning_line(conversation.problem)]
    if conversation.leftover:
        ending.append(warning_line(conversation.leftover))
    lost = not_carried_lines(conversation.not_carried)
    # Until the user takes over. At the top, the earlier lines would push it out of sight.
    if conversation.is_open and conversation.lines == conversation.opening.lines:
        return [head, said, lost]
    return [[*head, *lost], said, ending]
