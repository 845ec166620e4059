"""What a detail pane says while its list has no row: what would be here, and what it is for."""

from pinecall_tui.views.lines import Line, line, paragraphs


def _about(title: str, *texts: str) -> list[Line]:
    return paragraphs([line((title, "strong"))], *([line((text, "muted"))] for text in texts))


CASES = _about(
    "What a case is",
    "When a call breaks a judge, the gateway keeps what the caller said, so that you can play it "
    "again. This pane shows the call, the turn that broke, and where to fix it.",
    "Approve a case to add it to the nightly, or dismiss it.",
)
GROUPS = _about(
    "What a group is",
    "Cases that broke the same judge often have one cause. This pane shows that cause, and takes "
    "its fix from a diagnosis, through a proof, to production.",
)
CALLS = _about(
    "What a call shows",
    "Its transcript, with each tool that ran, how long each answer took, and every judge's "
    "verdict. A live call appears as it is spoken.",
)
RUNS = _about(
    "What a run is",
    "A golden is a test: what a caller says, and what the agent must do. A run plays goldens on "
    "one or more models, and this pane shows which held on each.",
)
SPECS = _about(
    "What a spec's result shows",
    "The conversation between the judge model and your agent, and whether each thing that the "
    "spec asks for happened.",
)
