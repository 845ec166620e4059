from pinecall_tui.cli.main import run

run()
