"""A case as Markdown. Words that we did not write appear only as code."""

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import STATUS_NAMES, Case
from pinecall_tui.views.calls.markdown import transcript_table
from pinecall_tui.views.cases.golden import demands_of, moments_of_golden
from pinecall_tui.views.markdown import code, document, facts, moment_in_utc


def case_markdown(case: Case, call: Call | None) -> str:
    version = case.wire.get("source_version")
    about = facts(
        ("Status", STATUS_NAMES.get(case.status) or code(case.status)),
        ("Agent", code(case.agent)),
        ("Environment", code(case.source_env)),
        ("Settings", version and f"v{version}"),
        ("Opened", moment_in_utc(case.created_at)),
        ("Simulated by", case.persona and code(case.persona)),
        ("Call", case.source_call and code(case.source_call)),
        ("Group", case.group and code(case.group)),
    )
    broke = ["## What broke", reason_items(case)] if case.broke else []
    demands = "\n".join(f"- {code(demand)}" for demand in demands_of(case.golden))
    if case.checks_nothing:
        demands = "This case forbids nothing: as stored, it holds whatever the agent does."
    return document(
        f"# Case {code(case.name)}",
        about,
        *broke,
        "## Transcript",
        conversation(case, call),
        "## From now on",
        demands,
    )


def reason_items(case: Case) -> str:
    return "\n".join(f"- ✗ {code(broke.judge)}: {code(broke.reason)}" for broke in case.broke)


def conversation(case: Case, call: Call | None) -> str:
    if call and not call.unreadable:
        return transcript_table(call.moments, call.cited(case.judges))
    why = f"Only the caller's lines are shown: {code(str(call.unreadable))}\n\n" if call else ""
    return why + transcript_table(moments_of_golden(case.golden))
