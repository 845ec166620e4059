"""A golden that is being edited. Each change is kept on disk until it is saved or dropped."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import real_path
from pinecall_tui.core.text import Json, compact
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.goldens.checks import GoldenCheck, checks_of
from pinecall_tui.models.goldens.preflight import AgentParts
from pinecall_tui.models.goldens.result import Result, moved_to
from pinecall_tui.models.goldens.suggest import Suggestion, suggestions_for
from pinecall_tui.project.golden_edit import FileEntry
from pinecall_tui.store import drafts
from pinecall_tui.store.files import Store
from pinecall_tui.store.written_files import Quotes


@dataclass
class Draft:
    store: Store
    agent: str
    # As it was opened or last saved.
    base: Json
    # What saving replaces. With None, it is saved as a new file.
    home: FileEntry | Case | None = None
    # The call that it was made from, or its last play before it was opened.
    call: Call | None = None
    # Oldest first: how it stood when it was opened, then each play.
    results: list[Result] = field(default_factory=list)
    played_call: Call | None = None
    # None until a process of the agent has been asked.
    parts: AgentParts | None = None
    # False when the disk would not take the last change.
    is_on_disk: bool = True
    # Its file or case has changed since the kept draft was begun.
    is_stale: bool = False
    # `base` has the consent check that its case on the gateway lacks.
    is_repaired: bool = False

    def __post_init__(self) -> None:
        self.golden = self.base
        self._earlier: list[Json] = []
        self._allowed: list[GoldenCheck] = []

    @property
    def key(self) -> str:
        """The same whenever the same thing is opened."""
        match self.home:
            case FileEntry(path, name):
                return repr(("golden", str(real_path(path)), name))
            case Case():
                return repr(("golden", self.home.id))
        return repr(("golden", self.agent, self.base.get("promoted_from")))

    @property
    def quotes(self) -> Quotes | None:
        """None for a golden that the user wrote, or chose to keep in the project."""
        if isinstance(case := self.home, Case):
            return Quotes({case.source_call: None} if case.source_call else {}, [case.id])
        return Quotes({self.call.id: self.call.env}) if self.call and not self.home else None

    @property
    def has_changes(self) -> bool:
        return self.golden != self.base

    @property
    def is_saved(self) -> bool:
        return bool(self.home) and not (self.has_changes or self.is_repaired)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def restore(self) -> None:
        """Takes up the kept draft, with what it was begun from: saving compares with that."""
        kept = drafts.read_draft(self.store, self.key)
        with suppress(KeyError, ValueError):
            self.golden, begun_from = json.loads(kept["golden"]), json.loads(kept["begun_from"])
            self.is_stale = self.has_changes and begun_from != self._stored
            if self.is_stale and isinstance(self.home, FileEntry):
                self.home = replace(self.home, written=begun_from)
            elif self.is_stale and self.home:
                self.home = replace(self.home, golden=begun_from)

    @property
    def _stored(self) -> Json | None:
        if isinstance(self.home, FileEntry):
            return self.home.written
        return self.home.golden if self.home else None

    def change(self, golden: Json) -> None:
        """A front asks first where `would_weaken` names a check."""
        if golden != self.golden:
            self._earlier.append(self.golden)
            self.golden = golden
            self._keep()

    def undo(self) -> None:
        if not self._earlier:
            raise Problem("There is nothing to undo.")
        self.golden = self._earlier.pop()
        self._keep()

    def drop(self) -> None:
        drafts.keep_draft(self.store, self.key, {}, None)

    def mark_saved(self, home: FileEntry | Case, sent: Json, saved: Json) -> None:
        """`saved` is `sent` under its final name. Changes made during a slow save stay unsaved."""
        self.drop()
        self.golden = saved if self.golden == sent else self.golden | {"name": saved["name"]}
        self._earlier = [golden | {"name": saved["name"]} for golden in self._earlier]
        self.home, self.base = home, saved
        self.is_stale = self.is_repaired = False
        self._keep()

    def _keep(self) -> None:
        kept = {"golden": compact(self.golden), "begun_from": compact(self._stored)}
        kept = kept if self.has_changes else {}
        self.is_on_disk = drafts.keep_draft(self.store, self.key, kept, self.quotes)

    @property
    def result(self) -> Result | None:
        return self.results[-1] if self.results else None

    @property
    def suggestions(self) -> list[Suggestion]:
        """From the newest call that can be trusted, and the checks that the draft has lost."""
        verdict = self.result and self.result.verdict
        is_play_good = not (verdict and verdict.outcome.is_fault)
        newest = self.played_call if is_play_good or not self.call else None
        found = suggestions_for(self.golden, newest, self.parts) if newest else []
        if self.call:
            older = suggestions_for(self.golden, self.call, self.parts)
            # Nobody judges a played call, so the judges' verdicts are the first call's.
            found += [old for old in older if not newest or old.check.field in _JUDGE_FIELDS]
        moved = (moved_to(check, self.base, self.golden) for check in checks_of(self.base))
        known = [suggestion.check for suggestion in found]
        return [
            *(Suggestion(check, "", False) for check in moved if check and check not in known),
            *found,
        ]

    def would_weaken(self, golden: Json) -> list[GoldenCheck]:
        """The red checks that this change would drop or make easier."""
        already = self._weakened(self.golden)
        return [check for check in self._weakened(golden) if check not in already]

    def allow(self, weakened: list[GoldenCheck]) -> None:
        """The user was asked, and is not asked again on saving."""
        self._allowed += weakened

    @property
    def weakened_unasked(self) -> list[GoldenCheck]:
        """As by a draft that was kept while its checks were still green."""
        return [check for check in self._weakened(self.golden) if check not in self._allowed]

    def _weakened(self, golden: Json) -> list[GoldenCheck]:
        found: list[GoldenCheck] = []
        for at, result in enumerate(self.results):
            for check in result.weakened_by(golden):
                later = self.results[at + 1 :]
                is_fixed = any(play.has_passed(check, result.golden) for play in later)
                found += [] if is_fixed or check in found else [check]
        return found


_JUDGE_FIELDS = ("judges", "grounded")
