"""What `ship` has done to production, as the notes of its versions tell it.

    v2  (anybody's)
    v3  ship: candidate to replace v2; fixes grounded (grp_1f) | the user's note
    v4  rollback to v2  (the control: a copy, so that its tallies start at zero)
    v5  ship: promoted v3 (better); fixes grounded (grp_1f) | the user's note

The control is saved after the candidate, so it is the newest. A colleague's save then builds on
the old settings, and ending the canary, by whatever means, takes the candidate away.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from pinecall_tui.core.text import Json, one_line
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.settings.versions import Version, differing_knobs

BETTER, WORSE, NOT_KNOWN = "better", "worse", "not known"
DEFAULT_SHARE = 10
# At 100% no call would be left for the control.
WIDEST_SHARE = 99
FIRST_VERSION_NOTE = "ship: production had no version, and a canary needs one to fall back on"

_PURPOSE = r"(?:; fixes (?P<judge>[^|]+?) \((?P<groups>[^|()]+)\))?(?: \| (?P<note>.*))?"
_CANDIDATE = re.compile(r"ship: candidate to replace v(?P<base>\d{1,9})" + _PURPOSE)
_PROMOTED = re.compile(
    r"ship: promoted v(?P<candidate>\d{1,9}) \((?P<verdict>better|worse|not known)\)" + _PURPOSE
)


class Fix(NamedTuple):
    """The group that a change is meant to fix."""

    judge: str
    group_ids: tuple[str, ...]

    @classmethod
    def of(cls, group: Group) -> "Fix":
        return cls(group.judge, group.ids)

    def is_for(self, group: Group) -> bool:
        return not set(self.group_ids).isdisjoint(group.ids)


def candidate_note(base: int, fix: Fix | None, note: str) -> str:
    return f"ship: candidate to replace v{base}{_purpose(fix, note)}"


def stopped_note(candidate: int) -> str:
    return f"ship: stopped v{candidate}"


def promoted_note(candidate: int, verdict: str, fix: Fix | None = None, note: str = "") -> str:
    return f"ship: promoted v{candidate} ({verdict}){_purpose(fix, note)}"


def _purpose(fix: Fix | None, note: str) -> str:
    fixes = f"; fixes {fix.judge} ({', '.join(fix.group_ids)})" if fix else ""
    return fixes + (f" | {words}" if (words := one_line(note)) else "")


class Promotion(NamedTuple):
    candidate: int
    verdict: str
    fix: Fix | None


def promotion_in(version: Version) -> Promotion | None:
    """It needs no history: a key with no production access still sees the newest version."""
    found = _PROMOTED.fullmatch(version.note)
    return Promotion(int(found["candidate"]), found["verdict"], _fix_in(found)) if found else None


def _fix_in(found: re.Match[str]) -> Fix | None:
    return Fix(found["judge"], tuple(found["groups"].split(", "))) if found["judge"] else None


@dataclass(frozen=True)
class Shipment:
    """One candidate, and what became of it. `Rollout.shipment` is the one still under a canary."""

    # What production had before.
    base: Version
    candidate: Version
    fix: Fix | None
    # The user's own.
    note: str
    # Every version after the candidate, oldest first.
    later: tuple[Version, ...]

    @property
    def knobs(self) -> list[str]:
        return differing_knobs(self.base.config, self.candidate.config)

    @property
    def control(self) -> Version | None:
        """Known by its settings, since a plain copy cannot be given a note."""
        first = next(iter(self.later), None)
        return first if first and first.config == self.base.config else None

    @property
    def ending(self) -> Version | None:
        """The last version that `promote` or `stop` saved. A plain stop saves none."""
        endings = (v for v in reversed(self.later) if self._says_stop(v) or self._verdict_in(v))
        return next(endings, None)

    @property
    def promoted_on(self) -> str | None:
        """The verdict, when `promote` ended it."""
        return self._verdict_in(self.ending) if self.ending else None

    @property
    def fixed_version(self) -> Version | None:
        """Once its canary is over: the version that gave the change to every call, if one did."""
        if self.promoted_on:
            return self.ending
        if not self.later:  # somebody ended a half-made canary by hand
            return self.candidate
        # Somebody may have pushed the same change without `promote`.
        since = self.ending.number if self.ending else 0
        pushed = (v for v in self.later if v.number > since and not _is_candidate(v))
        return next(filter(self._has_change, pushed), None)

    @property
    def is_rolled_back(self) -> bool:
        """The change reached every call, and each of its knobs has since been put back."""
        if not (self.later and self.fixed_version):
            return False
        kept = next((v for v in reversed(self.later) if not _is_candidate(v)), self.candidate)
        return all(kept.config.get(knob) == self.base.config.get(knob) for knob in self.knobs)

    def laid_over(self, config: Json) -> Json:
        changed = config | {knob: self.candidate.config.get(knob) for knob in self.knobs}
        return {knob: value for knob, value in changed.items() if value is not None}

    def is_in(self, config: Json) -> bool:
        return self.laid_over(config) == config

    def taken_out_of(self, config: Json) -> Json:
        """A knob that has neither the candidate's value nor the old one stays."""
        ours = (knob for knob in self.knobs if config.get(knob) == self.candidate.config.get(knob))
        restored = config | {knob: self.base.config.get(knob) for knob in ours}
        return {knob: value for knob, value in restored.items() if value is not None}

    def _has_change(self, version: Version) -> bool:
        return self.is_in(version.config)

    def _says_stop(self, version: Version) -> bool:
        return version.note == stopped_note(self.candidate.number)

    def _verdict_in(self, version: Version) -> str | None:
        found = promotion_in(version)
        return found.verdict if found and found.candidate == self.candidate.number else None


def _candidate_match(version: Version) -> re.Match[str] | None:
    """A note that was copied to another version names the wrong base, and so is only a note."""
    found = _CANDIDATE.fullmatch(version.note)
    return found if found and int(found["base"]) == version.number - 1 else None


def _is_candidate(version: Version) -> bool:
    return _candidate_match(version) is not None


def shipments_in(history: Sequence[Version]) -> list[Shipment]:
    """Both are newest first."""
    shipments = []
    for place, (candidate, base) in enumerate(pairwise(history)):
        if found := _candidate_match(candidate):
            later = tuple(reversed(history[:place]))
            shipments.append(Shipment(base, candidate, _fix_in(found), found["note"] or "", later))
    return shipments
