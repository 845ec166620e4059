def test_two_reports_cannot_share_a_file(cli):
    result = cli("test", "--junit", "report.txt", "--markdown", "./report.txt")
    assert result.code == 2
    assert "Give each its own file" in result.err
