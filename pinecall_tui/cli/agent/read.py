"""`agent show`, `pull`, `history` and `diff`."""

import argparse
import re
import shutil
from collections.abc import Iterable

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings import edit
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import note_cache_age
from pinecall_tui.cli.table import Cell
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, ago, listed
from pinecall_tui.models.settings.knobs import name_of
from pinecall_tui.models.settings.secrets import masked_options
from pinecall_tui.models.settings.versions import (
    CORNER_NAMES,
    CORNERS,
    PRODUCTION,
    TEAM,
    YOURS,
    Corner,
    Settings,
    Version,
    differing_knobs,
    environment_of,
)
from pinecall_tui.store.settings import SETTINGS
from pinecall_tui.views import canaries
from pinecall_tui.views import settings as views
from pinecall_tui.views.lines import Line, fit, labelled, line, paragraphs

_REFERENCE = re.compile(rf"(?:({'|'.join(CORNERS)})(?::|$))?(?:v?(\d{{1,9}}))?")


def open_corner(args: argparse.Namespace, session: Session) -> Corner:
    """The corner that --agent, --team and --prod mean."""
    name = edit.corner_meant(session, team=getattr(args, "team", False))
    corner = edit.read_corner(
        session, choose_agent(session, offline=args.offline), name, offline=args.offline
    )
    if args.offline:
        note_cache_age(session, SETTINGS, corner.agent)
    else:
        edit.keep_cached(session, corner)
    return corner


def document_of(corner: Corner) -> Json:
    """Under production the gateway has no personal corner, and the team's is production's."""
    wire = dict(corner.settings.wire)
    if corner.name == PRODUCTION:
        wire = wire | {"world": PRODUCTION, YOURS: None, TEAM: wire.get(PRODUCTION)}
    return {"agent": corner.agent, "answer": wire, **_canaries_of(corner.settings)}


def _canaries_of(settings: Settings) -> Json:
    """The gateway's rows are each corner's newest version, which its calls may not be getting."""
    read = {name: canary and canary.to_json() for name, canary in settings.canaries.items()}
    return {
        "current": {name: settings.current(name).number for name in CORNERS},
        "canaries": dict.fromkeys(CORNERS, "unknown") | read,
    }


def _canary_lines(settings: Settings, names: Iterable[str]) -> list[Line]:
    return [
        line((f"{CORNER_NAMES[name].capitalize()} {words}.", "warn"))
        for name in dict.fromkeys(names)
        if (words := canaries.state_words(settings, name))
    ]


def warn_of_canary(corner: Corner) -> None:
    """Beside output that is one version's."""
    if words := canaries.state_words(corner.settings, corner.name):
        output.warn(f"{corner.title.capitalize()} {words}. This is v{corner.version.number}.")


def warn_of_masks(versions: Iterable[Version]) -> None:
    """For JSON, where a script would take a mask for the value."""
    if names := sorted({name for version in versions for name in masked_options(version.config)}):
        output.warn(
            f"The cache stores no secrets, so the output masks {listed(names)}. "
            "Drop --offline for the real value."
        )


def show(args: argparse.Namespace, session: Session) -> int:
    corner = open_corner(args, session)
    if args.json:
        warn_of_masks(map(corner.settings.newest, CORNERS))
    return output.answer(args, document_of(corner), lambda: _side_by_side(session, corner))


def _side_by_side(session: Session, corner: Corner) -> list[Line]:
    read, rows = corner.settings, list[list[Cell]]()
    width = max((shutil.get_terminal_size((120, 24)).columns - 20) // 3, 16)
    for knob in views.knobs_in_use(read):
        cells = (views.knob_cell(read, name, knob) for name in CORNERS)
        rows.append([views.knob_label(read, knob), *((fit(t, width), role) for t, role in cells)])
    table = [*output.table(["knob", *CORNERS], rows), line((views.legend(read), "muted"))]
    return paragraphs(
        [line((corner.agent, "strong"))],
        table if rows else [output.next_step("Nothing is set", "pinecall-tui agent set --help")],
        [row for name in CORNERS for row in _corner_lines(session, read, name)],
        *(views.canary_lines(read, name) for name in CORNERS),
    )


def _corner_lines(session: Session, read: Settings, name: str) -> list[Line]:
    lines = [labelled(name, views.version_words(read.current(name), session.name_of))]
    if canary := read.canaries.get(name):
        lines.append(labelled("  canary", (canaries.canary_words(canary, session.name_of), "warn")))
    elif name not in read.canaries:
        lines.append(labelled("  canary", ("not read, so calls may get another version", "warn")))
    return lines


def _owner_of(corner: Corner, name: str) -> str:
    """Whose corner it is. The gateway calls this field `holder`."""
    row = corner.settings.row(name)
    return (row.get("holder") or "") if row else ""


def _row_of(corner: Corner, name: str, version: Version) -> Json | None:
    return {"holder": _owner_of(corner, name), **version.to_wire()} if version.number else None


def pull(args: argparse.Namespace, session: Session) -> int:
    corner = open_corner(args, session)
    warn_of_canary(corner)
    if not corner.version.number:
        others = " Add --team for the team's." * (corner.name == YOURS)
        output.warn(f"Nothing is set for {corner.agent} in {corner.title}.{others}")
        return 1
    warn_of_masks([corner.version])
    output.print_json(
        {
            "agent": corner.agent,
            "world": environment_of(corner.name),
            "holder": _owner_of(corner, corner.name),
            "version": corner.version.number,
            "config": corner.version.config,
        }
    )
    return 0


def history(args: argparse.Namespace, session: Session) -> int:
    corner = open_corner(args, session)
    versions = edit.read_versions(session, corner.agent, corner.name, offline=args.offline)
    if args.json:
        warn_of_masks(versions)
    reply = {
        "world": environment_of(corner.name),
        "holder": _owner_of(corner, corner.name),
        "rows": [_row_of(corner, corner.name, version) for version in versions],
    }
    rows: list[list[Cell]] = [
        [
            (f"v{version.number} {canaries.share_label(corner.canary, version)}".strip(), "accent"),
            ago(version.set_at),
            session.name_of(version.author),
            ", ".join(map(name_of, differing_knobs(older.config, version.config))),
            version.note,
        ]
        for version, older in zip(versions, [*versions[1:], Version()], strict=False)
    ]
    table = output.table(["version", "when", "by", "changed", "note"], rows)
    empty = [line(f"There is no version of {corner.agent} in {corner.title} yet.")]
    document = {"agent": corner.agent, "history": reply, **_canaries_of(corner.settings)}
    return output.answer(args, document, lambda: table if rows else empty)


def find_version(
    session: Session, corner: Corner, typed: str, *, offline: bool
) -> tuple[str, Version]:
    """`team`, `team:3`, or a bare `3` of this corner."""
    if not (typed and (found := _REFERENCE.fullmatch(typed))):
        raise Problem(f"{typed!r} is not a version. Write 3, team, team:3, yours or production.")
    name = found[1] or corner.name
    if found[2] is None:
        return name, corner.settings.current(name)
    for version in edit.read_versions(session, corner.agent, name, offline=offline):
        if version.number == int(found[2]):
            return name, version
    raise Problem(
        f"The history of {CORNER_NAMES[name]} lists no v{found[2]}. "
        "See `pinecall-tui agent history`."
    )


def diff(args: argparse.Namespace, session: Session) -> int:
    if args.old and args.against:
        raise Problem("Name the versions, or use --against, but not both.")
    corner = open_corner(args, session)
    against = args.old or args.against or PRODUCTION
    sides = [
        find_version(session, corner, typed, offline=args.offline)
        for typed in (against, args.new or corner.name)
    ]
    if args.json:
        warn_of_masks(version for _, version in sides)
    old, new = (corner.settings.effect_of(name, version.config) for name, version in sides)
    theirs, ours = (_row_of(corner, *side) for side in sides)
    found = {"ours": ours, "theirs": theirs, "changed": differing_knobs(old, new)}
    before, after = (views.corner_label(*side) for side in sides)
    return output.answer(
        args,
        {"agent": corner.agent, "against": against, "diff": found, **_canaries_of(corner.settings)},
        lambda: paragraphs(
            [
                line(
                    (corner.agent, "strong"),
                    "  ",
                    (f"- {before}", "bad"),
                    "  ",
                    (f"+ {after}", "good"),
                )
            ],
            views.config_diff_lines(old, new) or [line("The same settings are in effect in both.")],
            _canary_lines(corner.settings, (name for name, _ in sides)),
        ),
    )
