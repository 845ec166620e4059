"""`today`."""

import argparse

from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.actions.today.read import read_today
from pinecall_tui.actions.today.refresh import refresh_today
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import note_cache_age, open_session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import suggestion
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.today.findings import Finding, Hidden
from pinecall_tui.models.today.headline import today_env
from pinecall_tui.models.today.report import Today
from pinecall_tui.store.today import TODAY, cached_agents
from pinecall_tui.views.lines import Line, Span, fit, line, paragraphs, width_of
from pinecall_tui.views.today.rows import mark_of, summary_of, today_json
from pinecall_tui.views.today.trends import TRENDS_TITLE, Grid, footnote

# At this width a day is one cell.
_GRID_WIDTH = 80


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(works_offline=True)


def run(args: argparse.Namespace) -> int:
    with open_session(args, works_offline=args.works_offline) as session:
        if not args.offline:
            session.identify()
        if args.prod and (barred := session.identity.barred_from(PRODUCTION)):
            raise Problem(f"{barred} Drop --prod to see what this key may.")
        env = today_env(session.identity)
        if args.offline:
            note_cache_age(session, TODAY, env)
        else:
            refresh_today(session)
        session.store.prepare_state()
        agents = [name for names in cached_agents(session.store, env) or () for name in names]
        if session.agent and session.agent not in agents:
            hint = suggestion(session.agent, agents)
            raise Problem(f"{session.agent} has no cases, and no calls in 30 days.{hint}")
        today = read_today(InboxView(session))
        return output.answer(args, today_json(today), lambda: _lines(today))


def _lines(today: Today) -> list[Line]:
    title = "Production" if today.env == PRODUCTION else "Your sandbox, and all cases"
    width = max((width_of(finding.agent or "") for finding in today.findings), default=0)

    def row(finding: Finding) -> Line:
        agent: Span = (f" {fit(finding.agent or '', width)}{' ' * bool(width)} ", "muted")
        why: list[Span] = [(f". {finding.why}", "muted")] if isinstance(finding, Hidden) else []
        return line(*summary_of(finding, today), *why, gutter=[mark_of(finding), agent])

    findings = [line((title, "strong")), *map(row, today.findings)]
    if not today.agents:
        return findings
    grid = Grid.of(today.agents, _GRID_WIDTH)
    rows = [
        grid.header,
        *(row for agent in today.agents for row in grid.rows(agent, 1, today.moves)),
    ]
    trends = [line((TRENDS_TITLE, "strong")), *(Line(gutter=tuple(row)) for row in rows)]
    note = footnote(today.agents)
    return paragraphs(findings, trends + [line((note, "muted"))] * bool(note))
