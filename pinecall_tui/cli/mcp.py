"""`mcp`: serve a coding assistant over stdio."""

import argparse

from pinecall_tui import mcp
from pinecall_tui.cli.connect import refuse_offline
from pinecall_tui.core.errors import Problem


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Configure the assistant to run this command in the project's folder."


def run(args: argparse.Namespace) -> int:
    refuse_offline(args)
    if args.prod:
        raise Problem("The MCP server works only in the sandbox. Drop --prod.")

    server = mcp.server.build_server(args.agent)
    # The SDK writes to stdout by itself, from a group of tasks.
    try:
        server.run("stdio")
    except* ConnectionError:
        pass  # the assistant has left
    except* OSError:
        raise Problem(
            "The MCP server cannot use its stdin or stdout. Have the assistant start it."
        ) from None
    return 0
