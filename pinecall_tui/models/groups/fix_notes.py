"""Which versions of the settings have a group's fix.

A version's note names the group: `case grp_1f`, or `the user's words (case grp_1f, grp_2a)`. What
that version changed is the fix, and a later version has it for as long as it keeps that change.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from pinecall_tui.core.text import Json, as_words
from pinecall_tui.models.cases import case as cases
from pinecall_tui.models.cases.case import GROUP_PREFIX, Group, Proposal
from pinecall_tui.models.settings.knobs import KNOWLEDGE
from pinecall_tui.models.settings.versions import Version

_GROUP_ID = rf"\b{GROUP_PREFIX}\w+"
_NAMES = rf"case {_GROUP_ID}(?:, {_GROUP_ID})*"
_OUR_NAMING = re.compile(rf"^{_NAMES}$| \({_NAMES}\)$")
# How alike two lines of knowledge must be for one to be a rewording of the other.
_REWORDED_FROM = 0.8

# A knob, with its value, one of its fields, or one line of the knowledge.
Part = tuple[str, str]


def groups_named_in(note: str) -> list[str]:
    return re.findall(_GROUP_ID, note)


def note_naming(group_ids: Iterable[str], words: str = "") -> str:
    named = groups_named_in(words)
    if not (missing := [group_id for group_id in group_ids if group_id not in named]):
        return words
    names = f"case {', '.join(missing)}"
    return f"{words} ({names})" if words else names


def without_naming(note: str) -> str:
    return _OUR_NAMING.sub("", note)


def parts_of(config: Json) -> frozenset[Part]:
    parts: set[Part] = set()
    for knob, value in config.items():
        if knob == KNOWLEDGE:
            lines = (line.strip() for line in as_words(value).splitlines())
            parts.update((knob, line) for line in lines if line)
        else:
            fields = value.items() if isinstance(value, dict) else [value]
            parts.update((knob, json.dumps(field, sort_keys=True)) for field in fields)
    return frozenset(parts)


def _proposed_parts(proposal: Proposal | None) -> frozenset[Part]:
    if proposal is None or proposal.change is None:
        return frozenset()
    knob = {cases.SETTING: proposal.where, cases.KNOWLEDGE: KNOWLEDGE}.get(proposal.kind)
    return parts_of({knob: proposal.change}) if knob else frozenset()


@dataclass(frozen=True)
class SavedFix:
    """The version that brought a fix to a corner, and what it changed there."""

    version: Version
    before: frozenset[Part]
    added: frozenset[Part]
    removed: frozenset[Part]

    def is_in(self, version: Version) -> bool:
        parts = parts_of(version.config)
        if not self.added:
            return self.removed.isdisjoint(parts)
        if not self.added.isdisjoint(parts):
            return True
        newer = [line for knob, line in parts - self.before if knob == KNOWLEDGE]
        lines = (line for knob, line in self.added if knob == KNOWLEDGE)
        return any(get_close_matches(line, newer, 1, _REWORDED_FROM) for line in lines)

    def is_whole_in(self, version: Version) -> bool:
        return self.added <= parts_of(version.config) if self.added else self.is_in(version)


@dataclass(frozen=True)
class History:
    """One corner's versions, newest first, and those of them that calls get now."""

    versions: Sequence[Version] = ()
    live: Sequence[Version] = ()

    @cached_property
    def _parts(self) -> list[frozenset[Part]]:
        return [*(parts_of(version.config) for version in self.versions), frozenset()]

    def fix_of(self, group: Group, earlier: SavedFix | None = None) -> SavedFix | None:
        """The newest that calls still get. `earlier` is the fix in a corner that feeds this one."""
        return next(filter(self.has, self.fixes_of(group, earlier)), None)

    def fixes_of(self, group: Group, earlier: SavedFix | None = None) -> Iterator[SavedFix]:
        """Newest first. Another client may have saved the same change with no note."""
        proposed = _proposed_parts(group.proposal)
        for place, version in enumerate(self.versions):
            if group.is_named_in(version.note):
                yield from self._saved_at(place, proposed)
            elif version.set_at >= group.since:
                # A key with no production access sees one version, and not what it changed.
                is_change_known = version.number == 1 or place + 1 < len(self.versions)
                wanted = earlier.added if earlier else proposed if is_change_known else None
                if wanted and wanted <= self._parts[place] and wanted - self._parts[place + 1]:
                    yield from self._saved_at(place, wanted)

    def named_fixes(self) -> dict[str, SavedFix]:
        """By group, the newest fix that a note names and that calls still get."""
        return {
            group_id: fix
            for place, version in reversed(list(enumerate(self.versions)))
            for group_id in groups_named_in(version.note)
            for fix in self._saved_at(place, frozenset())
            if self.has(fix)
        }

    def has(self, fix: SavedFix) -> bool:
        return any(v.number >= fix.version.number and fix.is_in(v) for v in self.live)

    def versions_with(self, fix: SavedFix) -> list[Version]:
        """From its first save: a promoted version repeats its candidate."""
        first = min(v.number for v in self.versions if v.config == fix.version.config)
        return [v for v in self.versions if v.number >= first and fix.is_in(v)]

    def _saved_at(self, place: int, likely: frozenset[Part]) -> Iterator[SavedFix]:
        """A push carries other changes too, and `likely` tells the fix from them."""
        after, before = self._parts[place : place + 2]
        added, knobs = after - before, {knob for knob, _ in likely}
        added = added & likely or frozenset(part for part in added if part[0] in knobs) or added
        if after != before:
            yield SavedFix(self.versions[place], before, added, before - after)
