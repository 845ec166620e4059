"""Saving the draft, with each question that must come first."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pinecall_tui.actions.goldens import save_draft
from pinecall_tui.actions.goldens.draft import Draft
from pinecall_tui.actions.goldens.save import CHECKS_NOTHING
from pinecall_tui.actions.goldens.save_draft import SavedDraft
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import Json
from pinecall_tui.models.cases.case import DISMISSED, Case
from pinecall_tui.models.goldens.checks import GoldenCheck, has_check_that_can_fail
from pinecall_tui.screens.editor.questions import name_from_lines
from pinecall_tui.screens.frame.context import AppContext, catching
from pinecall_tui.views.editor.outline import weakening_lines
from pinecall_tui.views.lines import Line, line, paragraphs, warning_line
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.form import Blank, Form, Values


def ask_to_weaken(
    context: AppContext, draft: Draft, checks: list[GoldenCheck], then: Callable[[], object]
) -> None:
    def weaken() -> None:
        draft.allow(checks)
        then()

    if not checks:
        then()
        return
    answer = Answer("W", "Weaken it anyway", weaken)
    context.app.push_screen(Dialog("Weaken a red check?", weakening_lines(checks), [answer]))


@dataclass(frozen=True)
class Saving:
    context: AppContext
    draft: Draft
    on_saved: Callable[[SavedDraft], object]

    def begin(self) -> None:
        ask_to_weaken(self.context, self.draft, self.draft.weakened_unasked, self._ask_if_empty)

    def _ask(self, title: str, lines: list[Line], *answers: Answer) -> None:
        self.context.app.push_screen(Dialog(title, lines, answers))

    def _ask_if_empty(self) -> None:
        if has_check_that_can_fail(self.draft.golden, self.draft.parts):
            self._ask_where()
            return
        lines = [
            line(CHECKS_NOTHING),
            line(
                f"{key_name('editor.toggle', 'space')} takes a suggested check, and "
                f"{key_name('editor.add-check', 'a')} adds your own."
            ),
        ]
        self._ask("Save it with no check?", lines, Answer("S", "Save it anyway", self._ask_where))

    def _ask_where(self) -> None:
        home, golden = self.draft.home, self.draft.golden
        if home is None:
            self._ask_name(golden["name"] or name_from_lines(golden))
        elif isinstance(home, Case):
            save = Answer("enter", "Save", partial(self._save, golden))
            self._ask("Save it for the whole team?", self._case_lines(home), save)
        else:
            self._save(golden)

    def _case_lines(self, case: Case) -> list[Line]:
        golden = self.draft.golden
        if not save_draft.needs_copy(case, golden):
            return [line("This replaces the case ", (case.name, "strong"), " on the gateway.")]
        cannot = "edit a case that came from a call" if case.source_call else "rename a case"
        nightly = "held out of" if case.held_out else "in"
        name = save_draft.name_of_copy(case, golden)
        steps = [line("A copy is saved, ", nightly, " the nightly: ", (name, "strong"))]
        if case.status != DISMISSED:
            steps.append(line("The original is dismissed: ", (case.name, "strong")))
        notes = []
        if colleague := save_draft.retires_over(self.context.session, case):
            notes.append(warning_line(f"That replaces the decision of {colleague}."))
        if case.source_call:
            notes.append(warning_line("The copy is in no group, and stays if its call is erased."))
        return paragraphs([line(f"The gateway cannot {cannot}, so:")], steps, notes)

    def _ask_name(self, name: str, problem: Problem | None = None) -> None:
        def check(typed: Values) -> None:
            if not typed["name"]:
                raise Problem(f"Type a name, or press {key_name('dialog.cancel', 'esc')}.")

        def save(typed: Values) -> None:
            form.drop_draft()
            self._save(self.draft.golden | {"name": typed["name"]}, is_new_file=True)

        folder = self.context.session.project.goldens_folder(self.draft.agent)
        lead = line(f"In {self.context.short(folder)}")
        if problem:
            lead = warning_line(str(problem).replace(f"{folder}{os.sep}", ""))
        form = Form(
            "Save it as a golden",
            [Blank("name", "Name", name)],
            save,
            lines=[lead],
            check=check,
            subject=self.draft.key,
            quotes=self.draft.quotes,
        )
        self.context.app.push_screen(form)

    def _save(self, golden: Json, *, is_new_file: bool = False) -> None:
        save = save_draft.save_as_new_file if is_new_file else save_draft.save_draft
        self.context.work(
            "Saving the golden",
            partial(save, self.context.session, self.draft, golden),
            self.on_saved,
            catching(Problem, partial(self._ask_name, golden["name"]))
            if is_new_file
            else catching(save_draft.ChangedMeanwhile, self._report_conflict),
        )

    def _report_conflict(self, problem: Problem) -> None:
        lines = paragraphs(
            [line(f"{problem} It was left as it is, and your draft is kept.")],
            [
                line(
                    (
                        (
                            "To start again from what is there now, press "
                            f"{key_name('dialog.cancel', 'esc')} and then "
                            f"{key_name('editor.start-again', 'ctrl+r')}."
                        ),
                        "muted",
                    )
                )
            ],
        )
        name = f"{self.draft.golden['name']}-mine"
        beside = Answer("enter", "Save mine as a new file", partial(self._ask_name, name))
        self._ask("It was not saved", lines, beside)
