from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.store import erasure, writes


def test_what_the_gateway_did_is_told_truly_though_the_cache_cannot_be_written(
    org, cli, proxy, monkeypatch
):
    def refuse(*_, **__):
        raise StoreProblem("The disk is full.")

    case = org.case()
    call, group, name = case["source_call"], case["group"], case["name"]
    cli("sync")
    for write in ("save_cases", "save_groups", "save_call", "save_document"):
        monkeypatch.setattr(writes, write, refuse)
    monkeypatch.setattr(erasure, "erase_cases", refuse)

    assert cli("calls", "judge", call, "--yes").code == 1
    for verb in (
        ["calls", "--prod"],
        ["cases", "propose", group],
        ["cases", "pull", name],
    ):
        told = cli(*verb)
        assert told.code == 0, (verb, told.err)
    assert "is forgotten, but is still cached" in cli("cases", "forget", name, "--yes").err

    proxy.answer(429, headers={"Retry-After": "60"}, method="POST")
    turned_away = cli("calls", "judge", call, "--yes", url=proxy.url).err
    assert "at a limit" in turned_away
    assert "all the same" not in turned_away
