"""An agent's settings and their versions, from the gateway to the store."""

import threading

from pinecall_tui.gateway.pipeline import read_models
from pinecall_tui.gateway.settings import read_corners, read_history
from pinecall_tui.models.settings.versions import CORNERS, Settings, environment_of
from pinecall_tui.store import settings as stored
from pinecall_tui.store.writes import save_document
from pinecall_tui.sync.context import SyncContext

# Or a poll that began before a write could land after it, and bring the old version back.
_ONE_AT_A_TIME = threading.Lock()


def pull_settings(context: SyncContext, agent: str) -> bool:
    """The three corners with their canaries, and the versions of each corner that has moved."""
    with _ONE_AT_A_TIME:
        settings = read_corners(context.gateway, agent, context.identity).without_secrets()
        changes = [_pull_history(context, agent, corner, settings) for corner in CORNERS]
        document = stored.settings_document(settings)
        return save_document(context.store, stored.SETTINGS, agent, document) or any(changes)


def pull_models(context: SyncContext, agent: str) -> bool:
    """In each environment, since production may run other code than the sandbox."""
    if context.identity.lacks("pipeline"):
        return False
    models = {
        env: vars(read_models(context.gateway.in_env(env), agent))
        for env in context.identity.environments
    }
    return save_document(context.store, stored.MODELS, agent, models)


def _pull_history(context: SyncContext, agent: str, corner: str, settings: Settings) -> bool:
    newest, known = settings.newest(corner), stored.cached_history(context.store, agent, corner)
    # An earlier release cached secrets as they were.
    has_secrets = any(version != version.without_secrets() for version in known)
    if known[:1] == ([newest] if newest.number else []) and not has_secrets:
        return False
    # Without access to production, a key still sees its newest version.
    is_barred = context.identity.barred_from(environment_of(corner))
    versions = [newest] if is_barred else read_history(context.gateway, agent, corner)
    rows = [version.without_secrets().to_wire() for version in versions]
    return save_document(context.store, stored.HISTORY, stored.history_key(agent, corner), rows)
