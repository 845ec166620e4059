"""Editing one knob. After a refusal the form comes back, with what was typed."""

from pinecall_tui.actions.settings import edit
from pinecall_tui.actions.settings.write import Moved, check
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.settings.knobs import FIELDS, Field, knobs_of, name_of, texts_of
from pinecall_tui.models.settings.versions import PRODUCTION, Change, Corner, environment_of
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.settings import confirm_write
from pinecall_tui.store.settings import cached_models
from pinecall_tui.views.lines import Line, line, paragraphs
from pinecall_tui.views.settings import config_diff_lines
from pinecall_tui.widgets.form import Blank, Form, list_items, list_text

_NOTE, _OTHER = "note", "other"


def fields_of(knob: str) -> list[Field]:
    return [field for field in FIELDS if field.knob == knob]


def _blank_of(field: Field, corner: Corner, offered: list[str]) -> Blank:
    texts = texts_of(field, corner.in_effect)
    purpose = f"{field.purpose[0].upper()}{field.purpose[1:]}."
    if field.repeats:
        words = f"{purpose} One on each line."
        return Blank(field.flag, field.flag, list_text(texts), field.takes, words, is_long=True)
    choices = field.choices or offered
    options = {"": "not set"} | {choice: choice for choice in choices}
    return Blank(
        *(
            field.flag,
            field.flag,
            "".join(texts),
            field.takes,
            "Those that the gateway offers." if offered else purpose,
        ),
        is_long=field.takes == "TEXT",
        options=options if choices else None,
    )


def _texts(field: Field, typed: str, corner: Corner) -> list[str]:
    if field.repeats:
        return list_items(typed, texts_of(field, corner.in_effect))
    return [typed] if typed else []


def after_refusal(context: AppContext, old: Corner, problem: Problem) -> tuple[Corner, list[Line]]:
    """The corner as it is now known, with the refusal and whatever was saved meanwhile."""
    now = old
    if isinstance(problem, Moved):
        now = edit.read_corner(context.session, old.agent, old.name, offline=True)
    theirs = config_diff_lines(old.in_effect, now.in_effect)
    return now, paragraphs([line((str(problem), "bad"))], theirs)


class KnobEdit:
    def __init__(self, context: AppContext, corner: Corner, knob: str) -> None:
        self.context, self.corner, self.knob = context, corner, knob

    def ask(self, lead: list[Line]) -> None:
        models = cached_models(
            self.context.store, self.corner.agent, environment_of(self.corner.name)
        )
        offered = models.offered.get("llm" if self.knob == "judge" else self.knob, [])
        blanks = [_blank_of(field, self.corner, offered) for field in fields_of(self.knob)]
        if offered:
            words = "For one that is not offered above. It takes the place of that choice."
            blanks.append(Blank(_OTHER, "or another", hint="vendor/model", help=words))
        blanks.append(Blank(_NOTE, "note", hint="why, for the history"))
        title = f"{name_of(self.knob)} of {self.corner.agent}, in {self.corner.title}"
        self._form = Form(
            title,
            blanks,
            self._submit,
            lines=lead,
            check=self._plan,
            is_secret=self.knob.endswith("_options"),
        )
        self.context.app.push_screen(self._form)

    def _plan(self, values: dict[str, str]) -> Change:
        fields = [field for field in fields_of(self.knob) if field.flag in self._form.changes]
        # The field contains every option, so one that was deleted from it must go.
        kept = {} if self.knob.endswith("_options") else self.corner.in_effect
        typed = {field.flag: _texts(field, values[field.flag], self.corner) for field in fields}
        if other := values.get(_OTHER):
            typed = {name_of(self.knob): [other]}
        change = self.corner.changed(knobs_of(typed, kept), values[_NOTE])
        check(self.context.session, change)
        return change

    def _submit(self, values: dict[str, str]) -> None:
        change = self._plan(values)

        def write() -> None:
            confirm_write.write(
                self.context, change, saved=self._form.drop_draft, refused=self._ask_again
            )

        if self.corner.name == PRODUCTION:
            confirm_write.ask_to_write(self.context, "Change production?", change, then=write)
        else:
            write()

    def _ask_again(self, problem: Problem) -> None:
        self.corner, lead = after_refusal(self.context, self.corner, problem)
        self.ask(lead)
