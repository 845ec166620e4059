"""docs/commands.md is made from the parsers and reference.toml, by `pytest --snapshot-update`."""

import argparse
import tomllib
from pathlib import Path

from pinecall_tui.cli.parsing import PROGRAM, Parser, describe_shared_flags
from pinecall_tui.cli.verbs import VERBS, build_full_parser

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
FACTS = tomllib.loads(Path(__file__).with_name("reference.toml").read_text("utf-8"))


def children_of(parser):
    found = (action for action in parser._actions if isinstance(action, argparse._SubParsersAction))
    return next((action.choices for action in found), {})


def commands_of(verb):
    parsers = children_of(verb).values() or [verb]
    return {parser.prog.removeprefix(f"{PROGRAM} "): parser for parser in parsers}


def all_commands(verbs):
    return {name: parser for verb in verbs.values() for name, parser in commands_of(verb).items()}


def shared_flags():
    parser = Parser(add_help=False)
    describe_shared_flags(parser)
    return {action.option_strings[0]: action for action in parser._actions}


def table(headers, rows):
    lines = [headers, *([cell.replace("|", r"\|") for cell in row] for row in rows)]
    head, *body = (f"| {' | '.join(cells)} |" for cells in lines)
    return "\n".join([head, "|---" * len(headers) + "|", *body])


def code_list(names):
    return ", ".join(f"`{name}`" for name in names)


def sentence(words):
    return words[0].upper() + words[1:]


def argument(action):
    name = action.metavar or "|".join(action.choices or [action.dest.upper()])
    return {"?": "[{}]", "*": "[{}...]", "+": "{}..."}.get(action.nargs, "{}").format(name)


def command_row(name, parser):
    arguments = [argument(action) for action in parser._actions if not action.option_strings]
    common = {"-h", "--help", *shared_flags()}
    flags = " ".join(f"`{flag}`" for flag in parser._option_string_actions if flag not in common)
    does = sentence(parser.description) + (f"<br>{flags}" if flags else "")
    return f"`{' '.join([name, *arguments])}`", does, FACTS["json"][name]


def flags_part(verbs):
    rows = [
        (f"`{flag} {action.metavar}`" if action.metavar else f"`{flag}`", sentence(action.help))
        for flag, action in shared_flags().items()
    ]
    commands = all_commands(verbs)
    offline = [name for name, parser in commands.items() if parser.get_default("works_offline")]
    defaults = [
        f"{name} {verb.sub_verbs.default}" for name, verb in verbs.items() if verb.sub_verbs
    ]
    return [
        "## Flags for every command",
        table(("Before or after the verb", "Does"), rows),
        FACTS["shared_flags"],
        f"**These take `--offline`**, as long as they only read: {code_list(offline)}.",
        f"These run when you leave out their second word: {code_list(defaults)}.",
    ]


def exit_codes_part():
    commands_by_cause = {}
    for name, cause in FACTS["exit_1"].items():
        commands_by_cause.setdefault(cause, []).append(name)
    rows = [(code_list(names), cause) for cause, names in commands_by_cause.items()]
    return ["## Exit codes", FACTS["exit_codes"], table(("Command", "Exits 1 when"), rows)]


def section_part(section, verbs):
    commands = all_commands({name: verbs[name] for name in section["verbs"]})
    rows = [command_row(name, parser) for name, parser in commands.items()]
    headers = ("Command", "Does, and its flags", "`--json`")
    return [f"## {section['title']}", section["text"], table(headers, rows)]


def reference():
    verbs = children_of(build_full_parser())
    parts = [FACTS["intro"], *flags_part(verbs), *exit_codes_part()]
    parts += [part for section in FACTS["sections"] for part in section_part(section, verbs)]
    return "\n\n".join(part.strip() for part in parts) + "\n"


def test_every_command_has_a_section_and_its_json_fields():
    placed = [verb for section in FACTS["sections"] for verb in section["verbs"]]
    assert sorted(placed) == sorted(verb.name for verb in VERBS)
    commands = all_commands(children_of(build_full_parser()))
    assert FACTS["json"].keys() == commands.keys()
    assert FACTS["exit_1"].keys() <= commands.keys()


def test_the_reference_of_commands_is_true(request):
    if request.config.getoption("--snapshot-update"):
        PAGE.write_text(reference(), "utf-8")
    assert PAGE.read_text("utf-8") == reference()
