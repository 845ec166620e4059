"""What was typed outlives the app, unless it is a secret or quotes what was erased."""

import time

import pytest

from pinecall_tui.screens.frame.launch_options import LaunchOptions
from pinecall_tui.store import erasure
from pinecall_tui.store.written_files import Quotes
from pinecall_tui.widgets.form import Blank, Form
from tests.support.pilot import run_app
from tests.support.sessions import files_containing, made_case, offline_session


async def typed_then_quit(session, text, **options):
    """The form as it was when the app closed over it."""
    async with run_app(LaunchOptions(session)) as user:
        with user.app._context():
            form = Form("A form", [Blank("words", "Words")], lambda _: None, **options)
        await user.app.push_screen(form)
        await user.sees("A form")
        await user.type(text)
        return form.values["words"]


async def test_a_draft_outlives_the_app_and_goes_with_its_case():
    session, quotes = offline_session(made_case(1)), Quotes(cases=["case_1"])
    await typed_then_quit(session, "Zebu", quotes=quotes)
    assert await typed_then_quit(session, "lonia", quotes=quotes) == "Zebulonia"
    erasure.erase_cases(session.store, ["case_1"], time.time())
    assert not files_containing(session.store, "Zebulonia")


@pytest.mark.parametrize("is_secret", [False, True])
async def test_only_a_secret_stays_off_the_disk(is_secret):
    session = offline_session()
    await typed_then_quit(session, "hunter2", is_secret=is_secret)
    assert bool(files_containing(session.store, "hunter2")) != is_secret
