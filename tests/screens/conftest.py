from types import SimpleNamespace

import pytest


@pytest.fixture
def ageless(monkeypatch):
    """Everything is of "now", however long the tests before this one took."""
    monkeypatch.setattr("pinecall_tui.core.text.time", SimpleNamespace(time=lambda: 0))
