"""Whether this key, in this environment, can prove a fix."""

from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import why_not_read
from pinecall_tui.core.keys import key_name
from pinecall_tui.models.identity import PRODUCTION


def why_not_prove(session: Session) -> str | None:
    if session.env == PRODUCTION:
        return (
            "A fix is proven in the sandbox. Leave production: drop --prod, or press "
            f"{key_name('app.scope', '@')}."
        )
    if session.identity.is_token:
        return "A server's token has no corner of its own. Prove the fix with a person's key."
    return why_not_read(session)
