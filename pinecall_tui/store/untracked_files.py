"""Reproductions and briefs that we have no record of: an earlier release's, or a moved project's.

A file is taken in only if its run or its group is this org's. Any other is left alone.
"""

import json
import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from pinecall_tui.core.files import OWN_FOLDER, hide_from_git
from pinecall_tui.core.text import one_line
from pinecall_tui.store import documents, inbox, runs, tombstones, written_files
from pinecall_tui.store.files import Store
from pinecall_tui.store.written_files import Quotes

_GROUP = re.compile(r"^Group `(.+?)`", re.MULTILINE)
_CASE = re.compile(r"^pinecall-tui test --case[ =](.+) --agent.*$", re.MULTILINE)
# Stands for a case that the gateway no longer has, and whose id we never knew.
_A_LOST_CASE = "lost"


def take_in(store: Store, start: Path) -> None:
    """Those in this folder and above it, up to the repository's top."""
    for folder in (start, *start.parents):
        if os.path.isdir(own := folder / OWN_FOLDER):  # noqa: PTH112
            hide_from_git(own)
            _take_in_folder(store, own)
        if os.path.lexists(folder / ".git"):
            break


def _take_in_folder(store: Store, folder: Path) -> None:
    # A case that the cache lacks has gone only if all cases were read after the file was written.
    read_at = store.fetched_at(documents.WHOLE_LIST) or 0
    for pattern, quotes_of in (("evals/*/*.json", _of_reproduction), ("briefs/*.md", _of_brief)):
        for path in folder.glob(pattern):
            with suppress(OSError, ValueError):
                is_ours = path.is_file() and not path.is_symlink()
                is_new = is_ours and not written_files.is_tracked(store, path)
                if is_new and path.stat().st_mtime < read_at:
                    _track(store, path, quotes_of(store, path.read_text(encoding="utf-8")))


def _track(store: Store, path: Path, quotes: Quotes | None) -> None:
    if quotes:
        written_files.track(store, path, quotes)
        tombstones.add(store, tombstones.CASE, {_A_LOST_CASE}.intersection(quotes.cases))
        if recallers := tombstones.among(store, tombstones.RECALLER, quotes.calls):
            written_files.remove_forgotten_facts(store, recallers)


def _of_reproduction(store: Store, text: str) -> Quotes | None:
    match json.loads(text):
        case {"run": str(run_id), "call": str(call), **rest} if run := runs.run_by_id(
            store, run_id
        ):
            calls: dict[str, str | None] = {call: run.env if run.setup else None}
            match rest.get("declared"):
                case {"promoted_from": str(source)}:
                    case = inbox.case_of_call(store, source)
                    return Quotes(calls | {source: None}, [case.id if case else _A_LOST_CASE])
            return Quotes(calls)
    return None


def _of_brief(store: Store, text: str) -> Quotes | None:
    named = _GROUP.search(text)
    if not (group := inbox.group_by_id(store, named[1]) if named else None):
        return None
    members = {one_line(case.name): case for case in inbox.cases_of_group(store, group.id)}
    cases = [members.get(shlex.split(quoted)[0]) for quoted in _CASE.findall(text)]
    calls = {case.source_call: None for case in cases if case and case.source_call}
    return Quotes(calls, [case.id if case else _A_LOST_CASE for case in cases], [group.id])
