"""A gateway that is older than we support."""

from contextlib import closing
from pathlib import Path

import pytest

from pinecall_tui.core.errors import Refused
from pinecall_tui.gateway.about import read_version
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.gateway_version import LOWEST, UPGRADE, is_too_old


def test_versions_compare_as_numbers():
    versions = ["0.9.99", "0.11.3", "v0.11", LOWEST, "0.11.100", "0.12.0rc1", "1.0", "dev"]
    assert list(filter(is_too_old, versions)) == versions[:3]


def test_the_lowest_version_is_the_one_that_we_test_and_state(shared_org):
    with closing(Gateway(shared_org.url)) as client:
        assert read_version(client) == LOWEST
    assert f"Pinecall {LOWEST} or" in (Path(__file__).parents[2] / "docs/setup.md").read_text()


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_missing_route_is_not_taken_for_a_missing_thing(shared_org, method):
    client = Gateway(shared_org.url, shared_org.admin)
    with closing(client), pytest.raises(Refused) as refused:
        client.ask(Route(method, "/v1/newer"))
    assert f"has no {method} /v1/newer" in str(refused.value) and UPGRADE in str(refused.value)
    assert refused.value.status != 404


def test_doctor_names_an_old_gateway_and_goes_on(shared_org, proxy, cli):
    proxy.answer(200, {"version": "0.10.2"}, path_part=".well-known")
    ran = cli("doctor", "--json", url=proxy.url)
    checks = {check["check"]: check for check in ran.json["checks"]}
    assert ran.code == 1 and UPGRADE in checks["address"]["detail"]
    assert checks["key"]["state"] == "ok"
