"""The editor's questions: a line, a name, a new check, and a change to one."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pinecall_tui.actions.goldens.draft import Draft
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import Json, compact, one_line, slug_of
from pinecall_tui.models.goldens.checks import (
    STEP,
    GoldenCheck,
    can_fail,
    checks_of,
    with_check,
    with_check_replaced,
)
from pinecall_tui.models.goldens.happened import played_turns
from pinecall_tui.models.goldens.outline import CHECK, TURN, Row, with_line_added, with_line_changed
from pinecall_tui.models.goldens.preflight import AgentParts
from pinecall_tui.models.goldens.suggest import judge_check
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.lines import Span
from pinecall_tui.widgets.dialogs import Picker
from pinecall_tui.widgets.form import Blank, Form, Values

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_PHRASE_HELP = "A few words are best: a model words its replies anew each time."
_Option = tuple[Callable[[], object], Sequence[Span]]


@dataclass(frozen=True)
class Questions:
    context: AppContext
    draft: Draft
    # Given the changed golden, and the row for the cursor.
    change: Callable[[Json, Row | None], object]

    def _form(
        self,
        title: str,
        blanks: Sequence[Blank],
        build: Callable[[Values], Json],
        row: Callable[[Values], Row | None] = lambda values: None,
    ) -> None:
        def done(values: Values) -> None:
            form.drop_draft()
            self.change(build(values), row(values))

        subject = (self.draft.key, *(blank.value for blank in blanks))
        form = Form(
            title, blanks, done, verb="OK", check=build, subject=subject, quotes=self.draft.quotes
        )
        self.context.app.push_screen(form)

    def _pick(self, title: str, options: Sequence[_Option]) -> None:
        self.context.app.push_screen(Picker(title, options, lambda chosen: chosen()))

    def rename(self) -> None:
        golden = self.draft.golden
        blank = Blank("name", "Name", golden["name"] or name_from_lines(golden))
        self._form(
            "Name the golden", [blank], lambda typed: golden | {"name": _filled(typed, "name")}
        )

    def add_line(self, turn: int | None) -> None:
        """Beside the turn under the cursor, else last."""
        golden = self.draft.golden
        after = len(golden.get("turns") or ()) if turn is None else turn + 1
        places = {str(after): f"After turn {after}", str(after - 1): "Before it"}
        blanks = [Blank("line", "The caller says")]
        blanks += [Blank("place", "Where", str(after), options=places)] if after else []
        self._form(
            "Add a line",
            blanks,
            lambda typed: with_line_added(
                golden, int(typed.get("place", 0)), _filled(typed, "line")
            ),
            lambda typed: Row(TURN, int(typed.get("place", 0))),
        )

    def change_line(self, turn: int) -> None:
        golden = self.draft.golden
        if (said := golden["turns"][turn].get("say")) is None:
            raise Problem(
                f"An event is changed as JSON: {key_name('editor.own-editor', 'E')} opens the "
                "draft in your own editor."
            )
        self._form(
            f"Change line {turn + 1}",
            [Blank("line", "The caller says", said)],
            lambda typed: with_line_changed(golden, turn, _filled(typed, "line")),
        )

    def add_check(self, turn: int | None) -> None:
        """For the turn under the cursor, or for the whole call."""
        tool, judge, phrase = self._pick_tool, self._pick_judge, self._pick_phrase
        kinds: dict[str, Callable[[], object]] = {
            "call a tool": partial(tool, lambda name: GoldenCheck("tools", name)),
            "never call a tool": partial(tool, lambda name: GoldenCheck("not_tools", name)),
            "say a phrase": partial(phrase, "says"),
            "never say a phrase": partial(phrase, "not"),
            "satisfy a judge, which is paid for at each play": judge,
        }
        options = [_option(then, words, "in the whole call") for words, then in kinds.items()]
        if turn is not None and self.draft.golden["turns"][turn].get("say"):
            steps: dict[str, Callable[[], object]] = {
                "call a tool": partial(tool, partial(_step, turn, "tool")),
                "not call a tool": partial(tool, partial(_step, turn, "no_tool")),
                "reply with a meaning, which a judge reads": partial(self._ask_meaning, turn),
            }
            place = f"after line {turn + 1}"
            options = [*(_option(then, words, place) for words, then in steps.items()), *options]
        self._pick("The agent must…", options)

    def _add(self, check: GoldenCheck) -> None:
        self.change(with_check(self.draft.golden, check), Row(CHECK, check.turn, check))

    @property
    def _parts(self) -> AgentParts:
        if self.draft.parts is None:
            raise Problem(
                f"The tools and judges of {self.draft.agent} are known only once it runs. "
                f"{key_name('editor.play', 'r')} starts it and plays the draft."
            )
        return self.draft.parts

    def _pick_tool(
        self,
        check_of: Callable[[str], GoldenCheck],
        then: Callable[[GoldenCheck], object] | None = None,
    ) -> None:
        parts = self._parts
        options = [
            _option(
                partial(then or self._add, check_of(name)),
                f"{name}({', '.join(arguments or ())})",
                note="cannot be undone" * (name in parts.irreversible_tools),
            )
            for name, arguments in parts.tools.items()
        ]
        if not options:
            raise Problem(f"{parts.agent} has no tools. Check a phrase, or ask a judge.")
        self._pick("Which tool?", options)

    def _pick_judge(self) -> None:
        parts, taken = self._parts, checks_of(self.draft.golden)
        width = max(map(len, parts.judges), default=0)
        options = [
            _option(partial(self._add, judge_check(name)), name.ljust(width), note=judge.summary)
            for name, judge in parts.judges.items()
            if can_fail(GoldenCheck("judges", name), parts) and judge_check(name) not in taken
        ]
        if not options:
            raise Problem("The golden asks every judge that could break it already.")
        self._pick("Which judge?", options)

    def _pick_phrase(self, field: str) -> None:
        call = self.draft.played_call or self.draft.call
        replies = [reply for turn in played_turns(call) for reply in turn.replies] if call else []
        sentences = (part for reply in replies for part in _SENTENCE_END.split(reply) if part)
        options = [
            _option(partial(self._ask_phrase, field, sentence), f"“{one_line(sentence)}”")
            for sentence in dict.fromkeys(sentences)
        ]
        if options:
            other = _option(partial(self._ask_phrase, field, ""), "Type other words")
            self._pick("Which reply has the phrase?", [*options, other])
        else:
            self._ask_phrase(field, "")

    def _ask_phrase(self, field: str, start: str) -> None:
        blank = Blank("phrase", "Phrase", start.rstrip(".!?"), help=_PHRASE_HELP)
        title = "The agent must say" if field == "says" else "The agent must never say"
        self._ask_for_check(title, blank, lambda phrase: GoldenCheck(field, phrase))

    def _ask_meaning(self, turn: int) -> None:
        blank = Blank("meaning", "The reply", hint="offers a time and asks before booking")
        self._ask_for_check(
            "What must the reply do?", blank, lambda words: _step(turn, "reply", {"intent": words})
        )

    def _ask_for_check(
        self, title: str, blank: Blank, check_of: Callable[[str], GoldenCheck]
    ) -> None:
        def row(typed: Values) -> Row:
            check = check_of(_filled(typed, blank.name))
            return Row(CHECK, check.turn, check)

        golden = self.draft.golden
        self._form(
            title,
            [blank],
            lambda typed: with_check(golden, check_of(_filled(typed, blank.name))),
            row,
        )

    def change_check(self, row: Row) -> None:
        """One that is only offered is added as it is changed."""
        assert row.check
        check, golden = row.check, self.draft.golden
        if row.kind != CHECK:
            golden = with_check(golden, check)

        def replaced(value: Any) -> Json:
            return with_check_replaced(golden, check, value, row.position)

        if check.field in ("says", "not"):
            blank = Blank("phrase", "Phrase", check.value, help=_PHRASE_HELP)
            self._form(
                "Change the phrase", [blank], lambda typed: replaced(_filled(typed, "phrase"))
            )
        elif check.field in ("tools", "not_tools"):
            self._pick_tool(
                partial(GoldenCheck, check.field),
                lambda new: self.change(replaced(new.value), Row(CHECK, None, new)),
            )
        elif check.tool:
            self._ask_arguments(check, replaced)
        else:
            raise Problem(
                f"{key_name('editor.remove', 'x')} removes this check, and "
                f"{key_name('editor.add-check', 'a')} adds another. "
                f"{key_name('editor.own-editor', 'E')} opens the draft as JSON."
            )

    def _ask_arguments(self, check: GoldenCheck, replaced: Callable[[Json], Json]) -> None:
        before = check.value.get("args") or {}
        names = list(dict.fromkeys([*(self._parts.tools.get(str(check.tool)) or ()), *before]))
        if not names:
            raise Problem(f"{check.tool} takes no arguments, so there is nothing to change.")
        help_words = 'Leave it empty to accept any value. 3 is a number, and "3" is text.'
        blanks = [
            Blank(name, name, _as_typed(before[name]) if name in before else "", "any", help_words)
            for name in names
        ]

        def build(typed: Values) -> Json:
            args = {name: _as_value(text) for name, text in typed.items() if text}
            step = check.value | {"args": args}
            return replaced(step if args else {key: step[key] for key in step if key != "args"})

        self._form(f"The arguments of {check.tool}", blanks, build)


def name_from_lines(golden: Json) -> str:
    return slug_of(next((turn["say"] for turn in golden.get("turns") or () if turn.get("say")), ""))


def _step(turn: int, kind: str, value: object) -> GoldenCheck:
    return GoldenCheck(STEP, {kind: value}, turn)


def _option(then: Callable[[], object], words: str, place: str = "", *, note: str = "") -> _Option:
    lead: list[Span] = [(f"{place:<19}", "muted")] if place else []
    return then, [*lead, (words, "plain"), (f"  {one_line(note)}", "muted")]


def _filled(typed: Values, name: str) -> str:
    if not typed[name].strip():
        raise Problem(f"Type the {name}, or press {key_name('dialog.cancel', 'esc')}.")
    return typed[name]


def _as_typed(value: object) -> str:
    is_plain = isinstance(value, str) and value.strip() and _as_value(value.strip()) == value
    return str(value) if is_plain else compact(value)


def _as_value(typed: str) -> object:
    try:
        value = json.loads(typed)
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return typed
    return value
