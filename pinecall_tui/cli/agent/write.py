"""`agent set`, `clear`, `knowledge`, `push` and `rollback`."""

import argparse
import sys

from pinecall_tui.actions.groups.hand_over import naming_its_fixes
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings import edit, write
from pinecall_tui.actions.settings.knowledge_draft import UNCHANGED, Draft, knowledge_of
from pinecall_tui.cli import output
from pinecall_tui.cli.agent.read import document_of, find_version, open_corner, warn_of_canary
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, listed
from pinecall_tui.models.settings.knobs import FIELDS, KNOWLEDGE, knob_named, knobs_of, name_of
from pinecall_tui.models.settings.versions import PRODUCTION, YOURS, Change, Corner
from pinecall_tui.project.settings_file import read_settings_file
from pinecall_tui.views.lines import BLANK, line, paragraphs
from pinecall_tui.views.settings import change_heading, change_lines, text_diff_lines

_STDERR = 2


def save(args: argparse.Namespace, session: Session, change: Change, question: str = "") -> Corner:
    """Show what takes effect, ask if there is a question or it is production, and write."""
    if undone := write.finish_saves(session):
        raise Problem(" ".join([*undone, "This change was not written."]))
    write.check(session, change)
    corner = change.corner
    if corner.name == PRODUCTION:
        question = question or f"Change {corner.agent} in production, for real callers?"
    if question or not args.json:
        shown = paragraphs(change_heading(change, session.name_of), change_lines(change))
        output.print_lines([*shown, BLANK], sys.stderr if args.json else sys.stdout)
    if question:
        output.confirm(args, question)
    output.progress("Saving")
    return write.write(session, change)


def _report(args: argparse.Namespace, saved: Corner, document: Json | None = None) -> int:
    done = output.done(f"Saved as v{saved.version.number} of {saved.title}.")
    return output.answer(args, document or document_of(saved), lambda: [done])


def set_knobs(args: argparse.Namespace, session: Session) -> int:
    typed = {field.flag: texts for field in FIELDS if (texts := getattr(args, field.flag))}
    if not typed:
        raise Problem(
            "Name a knob to set, such as --greeting. See `pinecall-tui agent set --help`."
        )
    corner = open_corner(args, session)
    change = corner.changed(knobs_of(typed, corner.in_effect), args.note)
    return _report(args, save(args, session, change))


def clear(args: argparse.Namespace, session: Session) -> int:
    knobs = [knob_named(name) for name in (*args.knobs, *(args.flagged or ()))]
    if bool(knobs) == args.all:
        raise Problem("Name the knobs to clear, or else pass --all.")
    corner = open_corner(args, session)
    change = corner.changed(dict.fromkeys(knobs or corner.version.config), args.note)
    if corner.name == YOURS and not change.knobs and corner.in_effect.keys() & set(knobs):
        raise Problem("Your corner does not set that: it follows the team's. Add --team.")
    return _report(args, save(args, session, change))


def rollback(args: argparse.Namespace, session: Session) -> int:
    corner = open_corner(args, session)
    name, version = find_version(session, corner, args.version, offline=False)
    if name != corner.name:
        raise Problem("That version is of another corner. Pick that corner with --team or --prod.")
    return _report(args, save(args, session, edit.plan_rollback(corner, version, args.note)))


def push(args: argparse.Namespace, session: Session) -> int:
    file = read_settings_file(args.file) if args.file else None
    session.agent = session.agent or (file.agent if file else None)
    corner = open_corner(args, session)
    question = f"Push to {corner.title}?" if corner.name != YOURS and output.can_ask() else ""
    if file is None:
        if corner.name == YOURS:
            raise Problem("Say where your corner goes, with --team or --prod, or name a file.")
        change = edit.plan_push(corner, YOURS, replace=args.replace, note=args.note)
        change = naming_its_fixes(session, change)
        return _report(args, save(args, session, change, question))
    make_change = corner.replaced if args.replace else corner.changed
    change = make_change(file.config, args.note or f"pushed from {args.file.name}")
    is_same_corner = (file.agent or corner.agent, file.corner) == (corner.agent, corner.name)
    if is_same_corner and (theirs := edit.overruled_knobs(session, change, file.version)):
        question = (
            f"A save from elsewhere changed {listed([name_of(knob) for knob in theirs])} after "
            f"this file was pulled at v{file.version}. Replace that in {corner.title}?"
        )
    return _report(args, save(args, session, change, question))


def _knowledge_document(corner: Corner) -> Json:
    text = corner.in_effect.get(KNOWLEDGE)
    return {"agent": corner.agent, "corner": corner.name, "knowledge": text}


def knowledge(args: argparse.Namespace, session: Session) -> int:
    if args.edit and args.offline:
        raise Problem("`agent knowledge edit` needs the gateway. Drop --offline.")
    corner = open_corner(args, session)
    draft = Draft.of(session, corner)
    if args.discard:
        draft.discard()
    if args.edit:
        return _edit(args, session, corner, draft)
    text = knowledge_of(corner)
    output.answer_text(args, _knowledge_document(corner), text and text + "\n")
    if not text:
        output.note("There is no knowledge. Write it with `pinecall-tui agent knowledge edit`.")
    elif KNOWLEDGE not in corner.version.config:
        output.note("This is the team's: your corner has none of its own.")
    warn_of_canary(corner)
    if draft.has_edits:
        output.warn(draft.where)
    return 0


def _edit(args: argparse.Namespace, session: Session, opened: Corner, draft: Draft) -> int:
    if reason := write.why_not_change(session, opened):
        raise Problem(reason)
    if draft.has_edits:
        output.note(f"There is an unsaved draft in {draft.path}. Add --discard to start over.")
        if output.can_ask():
            output.confirm(args, "Go on with the draft?")
    else:
        draft.start(opened)
    try:
        draft.edit(stdout=_STDERR if args.json else None)
        saved = _save_draft(args, session, opened, draft)
    except Problem as problem:
        raise Problem(f"{problem} {draft.where}" if draft.has_edits else str(problem)) from None
    if saved:
        return _report(args, saved, _knowledge_document(saved))
    output.warn(f"{UNCHANGED} {draft.where}" if draft.path.exists() else UNCHANGED)
    return output.answer(args, _knowledge_document(opened), lambda: [line("Nothing was written.")])


def _save_draft(
    args: argparse.Namespace, session: Session, opened: Corner, draft: Draft
) -> Corner | None:
    if not draft.has_edits:
        return None
    now = edit.read_corner(session, opened.agent, opened.name)
    if draft.text == knowledge_of(now):
        draft.mark_saved(knowledge_of(now))
        return None
    question = ""
    if draft.is_behind(now):
        theirs = text_diff_lines(draft.base, knowledge_of(now))
        lead = line(("Saved by someone since your draft began:", "warn"))
        output.print_lines([lead, *theirs, BLANK], sys.stderr)
        # --yes was typed before this change existed, so it does not confirm it.
        if knowledge_of(now) != knowledge_of(opened):
            raise Problem("The knowledge changed while the editor was open. Nothing was written.")
        question = f"Replace that newer knowledge in {now.title} with your draft?"
    change = draft.change_to(now, args.note)
    saved = save(args, session, change, question)
    draft.mark_saved(change.config.get(KNOWLEDGE, ""))
    return saved
