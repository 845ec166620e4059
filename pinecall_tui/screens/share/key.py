"""The one key that every screen with something to share has."""

from pinecall_tui.widgets.keys import bind

MARKDOWN_KEY = bind(
    "share.markdown", "M", "Copy or save the case, group, call or diff as Markdown", footer="share"
)
