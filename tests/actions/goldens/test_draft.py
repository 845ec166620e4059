"""Drafts of cases and calls, on the gateway."""

from contextlib import closing

import pytest

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.goldens.draft_file import DraftFile
from pinecall_tui.actions.goldens.open_draft import open_draft
from pinecall_tui.actions.goldens.play_draft import play_draft
from pinecall_tui.actions.goldens.save_draft import ChangedMeanwhile, save_draft
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.goldens.outline import with_line_added
from pinecall_tui.store.replays import newest_replays
from pinecall_tui.sync.full_pass import run_full_pass
from tests.support.sessions import session_at
from tests.sync.test_erasures import SAID, WORD, erase, places_of


@pytest.fixture
def pool(org):
    with closing(session_at(org.url, org.admin)) as session, AgentPool(session) as made:
        session.store.prepare()
        yield made


def test_a_written_case_is_replaced_in_place_but_never_over_a_colleague(org, pool):
    def write(phrase):
        golden = {"name": "hi", "turns": [{"say": "Hi"}], "expect": {"says": [phrase]}}
        body = {"golden": golden, "held_out": True}
        return Case.from_wire(org.api()("PUT", "/v1/agents/front-desk/cases/hi", body))

    draft = open_draft(pool, write("day"))
    draft.change(with_line_added(draft.golden, 1, "Bye"))
    theirs = write("week")
    # Opening it again does not make the old draft one of their version.
    kept = open_draft(pool, theirs)
    assert kept.golden == draft.golden
    with pytest.raises(ChangedMeanwhile):
        save_draft(pool.session, kept, kept.golden)
    kept.drop()
    fresh = open_draft(pool, theirs)
    saved = save_draft(pool.session, fresh, with_line_added(fresh.golden, 1, "Bye")).home
    assert (saved.id, saved.held_out, saved.lines) == (theirs.id, True, ["Hi", "Bye"])
    assert saved.golden["expect"] == {"says": ["week"]}


def test_a_played_draft_is_no_result_of_its_case_and_is_erased_with_it(org, pool):
    case, session = Case.from_wire(org.case(SAID)), pool.session
    org.hold()
    run_full_pass(session.sync_context)
    draft = open_draft(pool, case)
    draft.change(with_line_added(draft.golden, 1, "Bye"))
    DraftFile.of(session, draft).write()
    played = play_draft(pool, pool.process_for("front-desk"), draft, draft.golden)
    assert played.result.red and not newest_replays(session.store, {})
    assert places_of(WORD, session.store, session.project.root)
    erase(org, case.source_call)
    run_full_pass(session.sync_context)
    assert places_of(WORD, session.store, session.project.root) == []
