"""`agent list`, `agent stop` and `whoami`."""

from tests.support.waiting import until


def test_list_and_stop_ask_only_before_anothers_process(org, cli):
    teams, own = org.hold(), org.hold(org.admin, agent="billing")
    assert cli("agent", "list", "--json").json == org.api()("GET", "/v1/apps")["apps"]
    shown = cli("agent", "list", "--agent", "front-desk").out
    assert teams in shown and "the team's process" in shown and own not in shown
    assert "No process is running" in cli("agent", "list", "--prod").out

    assert "--yes" in cli("agent", "stop", teams).err
    assert "agent list" in cli("agent", "stop", "app_none").err
    assert cli("agent", "stop", own, "--json").json == {"app": own, "stopped": True}
    until(lambda: [app["app"] for app in cli("agent", "list", "--json").json] == [teams])


def test_whoami_names_the_key_and_never_prints_it(org, cli):
    assert cli("whoami", "--json").json == org.api()("GET", "/v1/whoami")
    shown = cli("whoami", key=org.production_token).out
    assert "a server's token" in shown and org.slug in shown and "PINECALL_KEY" in shown
    assert org.production_token not in shown
    assert "no production access" in cli("whoami", "--prod", key=org.developer).err
