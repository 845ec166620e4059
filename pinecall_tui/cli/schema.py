"""`schema`: the JSON Schema of a golden or a spec, for an editor."""

import argparse

from pinecall_tui.cli import output
from pinecall_tui.project import shapes
from pinecall_tui.specs import parsing


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=("golden", "spec"), help="the kind of file")


def run(args: argparse.Namespace) -> int:
    is_golden = args.kind == "golden"
    output.print_json(
        shapes.golden_schema.golden_schema() if is_golden else parsing.keys.spec_schema()
    )
    return 0
