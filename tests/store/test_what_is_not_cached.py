import time

import pytest

from pinecall_tui.actions.settings import edit
from pinecall_tui.actions.settings.write import write
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.settings.versions import TEAM
from pinecall_tui.store import erasure, inbox
from pinecall_tui.store.settings import cached_history
from pinecall_tui.sync import pull
from pinecall_tui.sync.settings import pull_settings
from pinecall_tui.views.settings import change_lines
from tests.support.sessions import files_containing, session_at

AGENT = "front-desk"


def test_a_secret_in_an_option_is_masked_in_the_cache_and_never_written_as_its_mask(org, cli):
    session = session_at(org.url, org.admin)
    session.store.prepare()
    # Options run only on an org's own key, which the gateway tries on the scripted model.
    org.api()("PUT", "/v1/provider-keys/openai", {"key": "made-up"})

    def corner(*, offline):
        return edit.read_corner(session, AGENT, TEAM, offline=offline)

    def secret_after(change):
        assert "hunter" not in str(change_lines(change))
        return write(session, change).version.config["llm_options"]["api_key"]

    for secret in ("hunter2", "hunter3"):
        secret_after(corner(offline=False).changed({"llm_options": {"api_key": secret}}))
    assert not pull_settings(session.sync_context, AGENT)
    assert secret_after(corner(offline=True).changed({"language": "es"})) == "hunter3"
    oldest = cached_history(session.store, AGENT, TEAM)[2]
    assert secret_after(edit.plan_rollback(corner(offline=True), oldest)) == "hunter2"
    assert files_containing(session.store, "hunter") == []
    reads = ("pull --team", "show", "history --team", "diff team")
    for verb in (*(f"agent {read}" for read in reads), "memory policy"):
        ran = cli(*verb.split(), "--agent", AGENT, "--offline", "--json")
        assert "<hidden " in ran.out, ran
        assert "the output masks api_key" in ran.err
    pull_team = ("agent", "pull", "--agent", AGENT, "--team")
    assert "the output masks api_key" in cli(*pull_team, "--offline").err
    online = cli(*pull_team)
    assert (online.json["config"]["llm_options"], online.err) == ({"api_key": "hunter2"}, "")
    with pytest.raises(Problem, match="api_key contains a mask"):
        secret_after(corner(offline=True).changed({"llm_options": {"api_key": "<hidden 000000>"}}))


def test_a_group_loses_its_quoted_reason_with_its_last_case(org):
    case, session = org.case(), session_at(org.url, org.admin)
    store, reason = session.store, case["broke"][0]["reason"]
    store.prepare()
    pull.pull_group(session.sync_context, case["group"])
    assert reason in inbox.group_by_id(store, case["group"]).cause
    org.api()("DELETE", f"/v1/evals/cases/{case['id']}")
    erasure.erase_cases(store, [case["id"]], time.time())
    assert files_containing(store, reason) == []
    assert reason in org.groups()[0]["cause"]
    pull.pull_groups(session.sync_context)
    assert files_containing(store, reason) == []
