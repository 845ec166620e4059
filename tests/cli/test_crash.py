from pinecall_tui.cli.main import main


def test_an_unexpected_error_is_exit_2_and_shows_no_words_of_its_own(monkeypatch, capsys):
    def fail(args):
        raise KeyError("a caller's words")

    monkeypatch.setattr("pinecall_tui.cli.sync.run", fail)
    assert main(["sync"]) == 2
    said = capsys.readouterr().err
    assert "An unexpected error (KeyError)" in said
    assert "a caller's words" not in said
