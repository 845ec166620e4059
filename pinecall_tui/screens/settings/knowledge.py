"""What the agent knows: in the user's editor, or a diagnosis's words added to it."""

from pinecall_tui.actions.groups.fix import with_words_added
from pinecall_tui.actions.settings import edit
from pinecall_tui.actions.settings.knowledge_draft import UNCHANGED, Draft, knowledge_of
from pinecall_tui.actions.settings.write import check
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import ago, as_words
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.groups.fix_notes import note_naming
from pinecall_tui.models.settings.knobs import KNOWLEDGE
from pinecall_tui.models.settings.versions import TEAM, YOURS, Change, Corner
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.suspend import lend_terminal
from pinecall_tui.screens.settings import confirm_write
from pinecall_tui.screens.settings.knob_form import after_refusal
from pinecall_tui.store.written_files import Quotes
from pinecall_tui.views.lines import Line, labelled, line, paragraphs
from pinecall_tui.views.settings import text_diff_lines
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.form import Blank, Form

_CHECK_IT = "A model proposed them: check that they are true."


class KnowledgeEdit:
    def __init__(self, context: AppContext, corner: Corner) -> None:
        self.context, self.corner = context, corner
        self.draft = Draft.of(context.session, corner)

    def begin(self) -> None:
        if not self.draft.has_edits:
            self._start_new_draft()
            return
        lead = line(f"From {ago(self.draft.path.stat().st_mtime)}, in {self.draft.path}")
        lines = paragraphs([lead], text_diff_lines(self.draft.base, self.draft.text))
        answers = [
            Answer("enter", "Continue it", self._edit),
            Answer("x", "Discard it", self._start_new_draft),
        ]
        self.context.app.push_screen(Dialog("You have an unsaved draft", lines, answers))

    def _start_new_draft(self) -> None:
        self.draft.start(self.corner)
        self._edit()

    def _edit(self) -> None:
        instead = "Use `pinecall-tui agent knowledge edit`."
        if failure := lend_terminal(self.context.app, self.draft.edit, instead):
            raise Problem(f"{failure} {self.draft.where}") if self.draft.has_edits else failure
        if not self.draft.has_edits:
            lines = paragraphs([line(UNCHANGED)], [line((self.draft.where, "muted"))])
            answers = [Answer("enter", "I have saved it now", self._go_on)]
            self.context.app.push_screen(Dialog("The editor has returned", lines, answers))
        else:
            self._go_on()

    def _go_on(self) -> None:
        if not self.draft.has_edits:
            self.context.say("The knowledge is unchanged.")
        elif self.draft.text == knowledge_of(self.corner):
            self.draft.mark_saved(self.draft.text)
            self.context.say("The knowledge is unchanged.")
        else:
            self._confirm()

    def _confirm(self) -> None:
        change = self.draft.change_to(self.corner)
        is_behind = self.draft.is_behind(self.corner)
        confirm_write.ask_to_write(
            self.context,
            "Replace the knowledge that was saved since?" if is_behind else "Save the knowledge?",
            change,
            then=lambda: confirm_write.write(
                self.context,
                change,
                saved=lambda: self.draft.mark_saved(change.config.get(KNOWLEDGE, "")),
                refused=self._refused,
            ),
        )
        self.context.say("Your draft is kept until it is saved.", "muted")

    def _refused(self, problem: Problem) -> None:
        self.corner, lead = after_refusal(self.context, self.corner, problem)
        answers = [
            Answer("e", "Edit it again", self._edit),
            Answer("r", "Try again", self._confirm),
        ]
        lines = paragraphs(lead, [line((self.draft.where, "muted"))])
        self.context.app.push_screen(Dialog("The knowledge was not saved", lines, answers))


def ask_to_add_words(context: AppContext, group: Group) -> None:
    """For a diagnosis of kind knowledge, whose words may be a fact or only a request for one."""
    name = TEAM if context.session.identity.is_token else YOURS
    proposed = as_words(group.proposal.change or "") if group.proposal else ""

    def plan(corner: Corner, words: str) -> Change:
        if not words:
            raise Problem("Write what the agent should know.")
        known = knowledge_of(corner)
        text = (known and with_words_added(known, words)) or words
        change = corner.changed({KNOWLEDGE: text}, note_naming([group.id]))
        check(context.session, change)
        return change

    def ask(corner: Corner, lead: list[Line]) -> None:
        def add(values: dict[str, str]) -> None:
            def again(problem: Problem) -> None:
                now, refusal_lines = after_refusal(context, corner, problem)
                ask(now, refusal_lines)

            confirm_write.write(
                context, plan(corner, values["words"]), saved=form.drop_draft, refused=again
            )

        form: Form = Form(
            f"Add to what {group.agent} knows, in {corner.title}",
            [Blank("words", "Words to add", proposed, help=_CHECK_IT, is_long=True)],
            add,
            lines=lead,
            verb="Add",
            check=lambda values: plan(corner, values["words"]),
            subject=group.id,
            quotes=Quotes(groups=group.ids),
        )
        context.app.push_screen(form)

    context.work(
        f"Reading the settings of {group.agent}",
        lambda: edit.read_corner(context.session, group.agent, name),
        lambda corner: ask(corner, [labelled("proposed", proposed)]),
    )
