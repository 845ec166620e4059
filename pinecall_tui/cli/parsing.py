"""What the verbs' parsers share: flags that go anywhere, and sub-verbs with a default."""

import argparse
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from pinecall_tui.core.errors import Problem

if TYPE_CHECKING:
    from pinecall_tui.actions.session import Session

Action = Callable[[argparse.Namespace, "Session"], int]

PROGRAM = "pinecall-tui"
_AMBIENCES = ("television", "cafe", "office", "street")
_SWITCHES = {
    "--json": "print one JSON document and nothing else",
    "--prod": "act in production, not the sandbox",
    "--offline": "answer from the cache, without the gateway",
    "--yes": "answer yes to every question, such as before deleting or overruling",
}


class Parser(argparse.ArgumentParser):
    sub_verbs: "SubVerbs | None" = None

    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later flag shares it.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise Problem(f"{message}. See `{self.prog} --help`.")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self.sub_verbs:
            args = self.sub_verbs.with_default(args)
        return super().parse_known_args(args, namespace)


def within(kind: type[float] | type[int], least: int, most: int) -> Callable[[str], float]:
    def number(typed: str) -> float:
        if not least <= (value := kind(typed)) <= most:
            raise argparse.ArgumentTypeError(f"it takes {least} to {most}, not {typed}")
        return value

    return number


def add_noise_flags(add: Callable[..., object]) -> None:
    add(
        "--background-noise",
        type=within(float, 0, 60),
        metavar="DB",
        help="add noise under the caller's voice, at this level in dB",
    )
    add("--ambience", choices=_AMBIENCES, help="the kind of background noise")
    add(
        "--packet-loss",
        type=within(float, 0, 100),
        metavar="PERCENT",
        help="drop this share of the caller's audio packets",
    )


def add_markdown_flag(add: Callable[..., object]) -> None:
    add("--markdown", metavar="FILE", help="save it as Markdown for a colleague; - prints that")


def describe_shared_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("flags that go before or after the verb")
    unset = argparse.SUPPRESS
    group.add_argument(
        "--agent", metavar="SLUG", default=unset, help="the agent to use, or to filter by"
    )
    for flag, words in _SWITCHES.items():
        group.add_argument(flag, action="store_true", default=unset, help=words)


def take_shared_flags(argv: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Their values, and the line without them. What follows `--` is never a flag."""
    end = argv.index("--") if "--" in argv else len(argv)
    parser = Parser(prog=PROGRAM, add_help=False)
    describe_shared_flags(parser)
    unset = argparse.Namespace(agent=None, **{flag[2:]: False for flag in _SWITCHES})
    shared, rest = parser.parse_known_args(argv[:end], unset)
    if shared.agent is not None and (not shared.agent or {"/", "\\", "."} & set(shared.agent)):
        raise Problem(f"--agent takes a slug, such as front-desk, not {shared.agent!r}.")
    return shared, rest + argv[end:]


def load(module: str) -> ModuleType:
    """A module below `cli`, by name, so that a command imports only what it runs."""
    return import_module(f"pinecall_tui.cli.{module}")


def later(name: str) -> Action:
    """`module.function` below `cli`, imported only when its sub-verb is the one to run."""

    def run(args: argparse.Namespace, session: "Session") -> int:
        module, function = name.rsplit(".", 1)
        return int(getattr(load(module), function)(args, session))

    return run


class SubVerbs:
    """The second word of a command. The verb's `run` is then `connect.run_sub_verb`."""

    def __init__(
        self, parser: argparse.ArgumentParser, *, default: str, takes_bare_word: bool = False
    ) -> None:
        """With `takes_bare_word`, a word that is no sub-verb is the default one's argument."""
        assert isinstance(parser, Parser)
        parser.sub_verbs = self
        self.default, self._takes_bare_word = default, takes_bare_word
        self._choices = parser.add_subparsers(
            dest="sub_verb", title=f"sub-verbs (default: {default})", metavar="SUB-VERB"
        )

    @property
    def parsers(self) -> dict[str, Parser]:
        return dict(self._choices.choices)

    def with_default(self, words: list[str]) -> list[str]:
        if words and words[0] in (*self.parsers, "-h", "--help"):
            return words
        is_misspelt = words and not (words[0].startswith("-") or self._takes_bare_word)
        return words if is_misspelt else [self.default, *words]

    def add(
        self, name: str, words: str, action: Action, *, works_offline: bool = False
    ) -> argparse.ArgumentParser:
        parser = self._choices.add_parser(name, help=words, description=words)
        describe_shared_flags(parser)
        parser.set_defaults(action=action, works_offline=works_offline)
        return parser
