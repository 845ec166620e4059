"""The `--min-held` flag, for every verb that repeats plays."""

import argparse
from collections.abc import Callable

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.runs.repeats import parse_min_held


def add_min_held_flag(add: Callable[..., object], meaning: str) -> None:
    words = f"{meaning}, such as 0.8 (default: 1)"
    add("--min-held", type=_share, default=1.0, metavar="SHARE", help=words)


def _share(typed: str) -> float:
    try:
        return parse_min_held(typed)
    except Problem as problem:
        raise argparse.ArgumentTypeError(str(problem).removesuffix(".")) from None
