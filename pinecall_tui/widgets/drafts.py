"""What was typed and not saved, kept until the app closes."""

from collections.abc import Hashable
from weakref import WeakKeyDictionary

from textual.app import App

# By what was being written, then by the field's name. Only the fields that were changed are here,
# so that the others follow a colleague's save.
Drafts = dict[Hashable, dict[str, str]]
KEPT = "What you typed is kept in that form until the app closes."

_by_app: WeakKeyDictionary[App[object], Drafts] = WeakKeyDictionary()


def drafts_of(app: App[object]) -> Drafts:
    return _by_app.setdefault(app, {})
