"""Editing one knob. After a refusal the form comes back, with what was typed."""

from pinecall_tui.actions.settings import edit
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import clean
from pinecall_tui.models.knobs import FIELDS, Field, knobs_of, name_of, texts_of
from pinecall_tui.models.settings import PRODUCTION, Change, Corner
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.settings import confirm_write
from pinecall_tui.views.lines import Line, line, paragraphs
from pinecall_tui.views.settings import config_diff_lines
from pinecall_tui.widgets.dialogs import Blank, Form

_NOTE = "note"


def fields_of(knob: str) -> list[Field]:
    return [field for field in FIELDS if field.knob == knob]


def _shown(field: Field, corner: Corner) -> str:
    return clean("; ".join(texts_of(field, corner.in_effect))).replace("\n", " ").strip()


def _texts(field: Field, typed: str) -> list[str]:
    return [
        text.strip() for text in (typed.split(";") if field.repeats else [typed]) if text.strip()
    ]


def after_refusal(context: AppContext, old: Corner, problem: Problem) -> tuple[Corner, list[Line]]:
    """The corner as it is now known, with the refusal and whatever was saved meanwhile."""
    now = old
    if isinstance(problem, edit.Moved):
        now = edit.read_corner(context.session, old.agent, old.name, offline=True)
    theirs = config_diff_lines(old.in_effect, now.in_effect)
    return now, paragraphs([line((str(problem), "bad"))], theirs)


class KnobEdit:
    def __init__(self, context: AppContext, corner: Corner, knob: str) -> None:
        self.context, self.corner, self.knob = context, corner, knob
        # Only the blanks that the user changed, so that the others follow a colleague's save.
        self.typed: dict[str, str] = {}
        self.note = ""

    def ask(self, lead: list[Line]) -> None:
        blanks = [
            Blank(
                field.flag,
                f"{field.flag}: {field.purpose}{', separated by ;' * field.repeats}",
                self.typed.get(field.flag, _shown(field, self.corner)),
                field.takes,
            )
            for field in fields_of(self.knob)
        ]
        blanks.append(Blank(_NOTE, "note: why, for the history", self.note))
        title = f"{name_of(self.knob)} of {self.corner.agent}, in {self.corner.title}"
        self.context.app.push_screen(
            Form(title, blanks, self._submit, lines=lead, check=self._plan)
        )

    def _plan(self, values: dict[str, str]) -> Change:
        fields = [f for f in fields_of(self.knob) if values[f.flag] != _shown(f, self.corner)]
        self.typed, self.note = {f.flag: values[f.flag] for f in fields}, values[_NOTE]
        # The field contains every option, so one that was deleted from it must go.
        kept = {} if self.knob.endswith("_options") else self.corner.in_effect
        typed = {field.flag: _texts(field, values[field.flag]) for field in fields}
        change = self.corner.changed(knobs_of(typed, kept), self.note)
        edit.check(self.context.session, change)
        return change

    def _submit(self, values: dict[str, str]) -> None:
        change = self._plan(values)

        def write() -> None:
            confirm_write.write(self.context, change, refused=self._ask_again)

        if self.corner.name == PRODUCTION:
            confirm_write.ask_to_write(self.context, "Change production?", change, then=write)
        else:
            write()

    def _ask_again(self, problem: Problem) -> None:
        self.corner, lead = after_refusal(self.context, self.corner, problem)
        self.ask(lead)
