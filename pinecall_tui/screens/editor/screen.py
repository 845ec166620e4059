"""One editor for every golden: its turns and checks, beside what happened when it was played."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import ComposeResult

from pinecall_tui.actions.goldens.draft import Draft
from pinecall_tui.actions.goldens.draft_file import DraftFile
from pinecall_tui.actions.goldens.open_draft import read_parts, reopen
from pinecall_tui.actions.goldens.play_draft import Played, play_draft
from pinecall_tui.actions.goldens.save_draft import SavedDraft
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import json_text
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import Json, count
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.goldens import outline
from pinecall_tui.models.goldens.checks import checks_of, without_check
from pinecall_tui.models.goldens.happened import seq_of_turn
from pinecall_tui.models.goldens.outline import CHECK, NAME, OFFER, TURN, WHOLE_CALL, Row
from pinecall_tui.models.goldens.preflight import AgentParts
from pinecall_tui.models.goldens.suggest import with_picked, with_suggestion
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.screens.agents.start import with_process
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.editor.own_editor import OwnEditor
from pinecall_tui.screens.editor.questions import Questions
from pinecall_tui.screens.editor.saving import Saving, ask_to_weaken
from pinecall_tui.screens.frame.context import AppContext, catching, in_thread
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.views.calls.result import outcome_span
from pinecall_tui.views.editor.outline import LEGEND, opening_words, outline_columns, result_lines
from pinecall_tui.views.lines import Span, line, paragraphs, warning_line
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.table import Table


def _how_to_begin() -> str:
    add, play = key_name("editor.add-line", "n"), key_name("editor.play", "r")
    return (
        f"Write what the caller says with {add}. Then {play} plays those lines, and the list "
        "suggests checks from what the agent did."
    )


class EditorScreen(Frame):
    DEFAULT_CSS = """
    EditorScreen > #panes > #outline { height: 2fr; }
    EditorScreen > #panes > #happened { height: 1fr; }
    EditorScreen.-wide > #panes > #outline { width: 5fr; height: 1fr; }
    EditorScreen.-wide > #panes > #happened { width: 4fr; }
    """
    BINDINGS = [
        bind("editor.save", "s,ctrl+s", "Save the golden", footer="save"),
        bind("editor.play", "r", "Play the draft once, which is paid for", footer="play"),
        bind("editor.toggle", "space", "Take or drop this check", footer="take", action="flip"),
        bind("editor.add-line", "n", "Add a line of the caller's", footer="line"),
        bind("editor.add-check", "a", "Add a check: a tool, a phrase or a judge", footer="check"),
        bind("editor.edit", "e", "Change this name, line or check", footer="edit"),
        bind("editor.remove", "x", "Remove this line or check", footer="remove", action="delete"),
        bind("editor.own-editor", "E", "Open the draft as JSON in $EDITOR", footer="$EDITOR"),
        bind("editor.take-best", "asterisk", "Take the suggestions that are safest"),
        bind("editor.undo", "u", "Undo the last change", footer="undo"),
        bind("editor.start-again", "ctrl+r", "Drop the draft, and start again"),
        bind("editor.copy", "y", "Copy the golden as JSON"),
        bind("editor.close", "escape", "Back; the draft is kept", footer="back", action="back"),
    ]
    LEGEND = LEGEND

    def __init__(
        self, context: AppContext, draft: Draft, on_saved: Callable[[Path], object]
    ) -> None:
        super().__init__(context)
        self.draft, self._tell_saved = draft, on_saved
        self.rows: Table[Row] = Table(self._moved, self.action_edit, id="outline")
        self.page = TranscriptPane(context, id="happened")
        self.page.can_keep = False
        # All that the panes show, since a reload comes with every change of the store.
        self._shown: object = None

    @property
    def env_in_view(self) -> str:
        return SANDBOX

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.page

    def on_mount(self) -> None:
        self.context.message = None
        if self.draft.is_stale:
            self.context.say("This is your earlier draft, but the original has changed.", "warn")
        elif self.draft.has_changes:
            self.context.say(
                (
                    f"This is the draft that you left. {key_name('editor.start-again', 'ctrl+r')} "
                    "drops it."
                ),
                "warn",
            )
        read = partial(read_parts, self.context.pool, self.draft.agent)
        in_thread(self.app, read, self._take_parts, catching(Problem, self._lack_parts))

    def _take_parts(self, parts: AgentParts) -> None:
        self.draft.parts = parts
        self.reload()

    def _lack_parts(self, problem: Problem) -> None:
        if self.is_current:
            self.context.say(f"Its tools and judges cannot be listed. {problem}", "warn")

    def reload(self, select: Row | None = None) -> None:
        draft = self.draft
        shown = (draft.golden, draft.base, draft.home, draft.parts, len(draft.results))
        if shown == self._shown or not self.is_attached:
            return
        self._shown = shown
        self.rows.set_title(self._title)
        checks = count(len(checks_of(draft.golden)), "check")
        state: Span = ("saved", "muted") if draft.is_saved else ("not saved", "warn")
        facts = " · ".join(filter(None, [checks, opening_words(draft.golden)]))
        self.rows.set_caption(state, (f" · {facts}", "muted"))
        self.rows.show_rows(
            outline.rows_of(draft.golden, draft.suggestions),
            outline_columns(draft.golden, draft.result, draft.parts),
            lambda row: row.id,
            select=select and select.id,
        )
        self._show_what_happened()
        self.paint_bars()

    @property
    def _title(self) -> str:
        home = self.draft.home
        if home is None:
            return f"New golden of {self.draft.agent}"
        return f"Case of {home.agent}" if isinstance(home, Case) else self.context.short(home.path)

    def _show_what_happened(self) -> None:
        draft = self.draft
        head = result_lines(draft.result, draft.golden)
        is_played = bool(draft.result and draft.result.verdict)
        self.page.set_title("The last play" if is_played else "What happened")
        if call := draft.played_call if is_played else draft.call:
            self.page.show_call(call, head=head)
        else:
            hint = (
                (f"{key_name('editor.play', 'r')} plays it, and suggests checks.")
                if draft.golden.get("turns")
                else ""
            )
            self.page.show(paragraphs(head, [line((hint or _how_to_begin(), "muted"))]))

    def _moved(self) -> None:
        """The transcript follows the cursor, since a small window shows only a turn of it."""
        call, turn = self.page.call, self.row.turn
        seq = seq_of_turn(call, self.draft.golden, turn) if call and turn is not None else None
        self.page.scroll_to_row(self.page.turns[seq].start if seq in self.page.turns else 0)
        self.paint_bars()

    @property
    def row(self) -> Row:
        return self.rows.selected or Row(NAME)

    def default_message(self) -> Span | None:
        if not self.draft.is_on_disk:
            return ("The disk would not take the draft, so save it before you leave.", "bad")
        return None

    def why_not(self, action: str) -> str | None:
        kind = self.row.kind
        if action == "flip" and kind not in (CHECK, OFFER):
            return "Move to a check, or add one with a."
        if action == "delete" and kind not in (CHECK, TURN):
            return "Move to a line, or to a check that the golden has."
        if action == "edit" and kind == WHOLE_CALL:
            return "Move to the name, a line or a check."
        if action in ("play", "save") and not self.draft.golden.get("turns"):
            return (
                f"The caller says nothing yet. Add a line with {key_name('editor.add-line', 'n')}."
            )
        if action == "play":
            identity = self.session.identity
            return identity.barred_from(SANDBOX) or identity.lacks("evals")
        return "There is nothing to undo." if action == "undo" and not self.draft.can_undo else None

    def _change(
        self, golden: Json, row: Row | None = None, then: Callable[[], object] = lambda: None
    ) -> None:
        def change() -> None:
            self.draft.change(golden)
            self.context.message = None
            self.reload(row)
            then()

        ask_to_weaken(self.context, self.draft, self.draft.would_weaken(golden), change)

    @property
    def _questions(self) -> Questions:
        return Questions(self.context, self.draft, self._change)

    def action_flip(self) -> None:
        draft, row = self.draft, self.row
        if row.kind == OFFER and row.suggestion:
            self._change(with_suggestion(draft.golden, row.suggestion, draft.suggestions))
        else:
            self.action_delete()

    def action_take_best(self) -> None:
        golden = with_picked(self.draft.golden, self.draft.suggestions)
        if golden == self.draft.golden:
            raise Problem(
                f"No safe suggestion is left. {key_name('editor.play', 'r')} plays the draft, "
                f"and {key_name('editor.add-check', 'a')} adds a check."
            )
        self._change(golden)

    def action_delete(self) -> None:
        golden, row = self.draft.golden, self.row
        if row.check:
            self._change(without_check(golden, row.check, row.position))
        elif row.turn is not None:
            steps = outline.step_count(golden, row.turn)
            also = f" and its {count(steps, 'check')}" * bool(steps)
            say = partial(
                self.context.say,
                (f"Removed the line{also}. {key_name('editor.undo', 'u')} undoes that."),
            )
            self._change(outline.without_turn(golden, row.turn), then=say)

    def action_add_line(self) -> None:
        self._questions.add_line(self.row.turn)

    def action_add_check(self) -> None:
        self._questions.add_check(self.row.turn)

    def action_edit(self) -> None:
        row = self.row
        if row.check:
            self._questions.change_check(row)
        elif row.turn is not None:
            self._questions.change_line(row.turn)
        elif row.kind == NAME:
            self._questions.rename()

    def action_undo(self) -> None:
        self.draft.undo()
        self.reload()

    def action_copy(self) -> None:
        self.context.copy(json_text(self.draft.golden), "the golden")

    def action_own_editor(self) -> None:
        file = DraftFile.of(self.session, self.draft)
        OwnEditor(self.context, file, lambda golden, then: self._change(golden, then=then)).begin()

    def action_start_again(self) -> None:
        def show(draft: Draft) -> None:
            self.draft, self._shown = draft, None
            self.reload()
            self.context.say("The draft is dropped.")

        work = partial(reopen, self.session, self.draft)
        drop = Answer("x", "Drop it", partial(self.context.work, "Reading it again", work, show))
        lines = [line("Your unsaved changes go for good, and you start from the original.")]
        self.app.push_screen(Dialog("Drop the draft?", lines, [drop]))

    def action_play(self) -> None:
        context, draft = self.context, self.draft

        def play(process: AgentProcess) -> None:
            work = partial(play_draft, context.pool, process, draft, draft.golden)
            context.work("Playing the draft", work, self._show_play)

        with_process(context, draft.agent, play, SANDBOX)

    def _show_play(self, played: Played) -> None:
        draft, verdict = self.draft, played.result.verdict
        draft.results.append(played.result)
        draft.played_call, draft.parts = played.call, played.parts
        self.reload()
        if verdict and checks_of(played.result.golden):
            words, role = outcome_span(verdict.outcome)
            self.context.say(f"{words}  {verdict.cause}".rstrip(), role)
        else:
            self.context.say(
                f"Played. {key_name('editor.toggle', 'space')} takes a suggested check, and "
                f"{key_name('editor.take-best', '*')} the safest ones."
            )

    def action_save(self) -> None:
        draft = self.draft
        if draft.is_saved:
            self.context.say("There is no change to save.")
        else:
            Saving(self.context, draft, partial(self._report_saved, draft.golden)).begin()

    def _report_saved(self, sent: Json, saved: SavedDraft) -> None:
        self.draft.mark_saved(saved.home, sent, saved.golden)
        self.reload()
        if isinstance(saved.home, Case):
            retired = " The original is dismissed." * bool(saved.retired)
            self.context.say(f"Saved as the case {saved.home.name}.{retired}", "good")
        else:
            self.context.say(f"Saved in {self.context.short(saved.home.path)}", "good")
            self._tell_saved(saved.home.path)
        if saved.warnings:
            self.app.push_screen(Dialog("It is saved", [*map(warning_line, saved.warnings)]))

    def action_back(self) -> None:
        if self.focused is self.rows and self.draft.has_changes and self.draft.is_on_disk:
            self.context.say("Not saved. Your draft comes back when you open it again.", "warn")
        super().action_back()
