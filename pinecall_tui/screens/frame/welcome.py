"""Before there is an inbox to show: signing in, the first contact with a gateway, or the demo."""

import threading
from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Vertical

from pinecall_tui import widgets
from pinecall_tui.actions.login import Pairing, await_key, default_login_url, start_pairing
from pinecall_tui.actions.session import Session
from pinecall_tui.core.credentials import checked_url
from pinecall_tui.core.errors import Problem
from pinecall_tui.screens.frame.context import in_thread, post
from pinecall_tui.screens.frame.launch_options import OPEN_THE_DEMO, LaunchOptions
from pinecall_tui.views.lines import BLANK, Line, line
from pinecall_tui.widgets.buttons import Buttons, Choice
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.textual_patches import ResizeSafeScreen

_RETRY_S = 3
_SIGN_IN = bind("welcome.sign-in", "l", "Sign in")
_DEMO = bind("welcome.demo", "d", "Try the demo")
_NO_KEY = [
    line(("No key was found on this machine.", "strong")),
    BLANK,
    line("Sign in to your gateway through the browser, or try the demo."),
    line(("The demo runs a real gateway here, and needs no account.", "muted")),
]


class Welcome(ResizeSafeScreen, inherit_bindings=False):
    DEFAULT_CSS = """
    Welcome { align: center middle; }
    Welcome > Vertical { width: 76; max-width: 100%; height: 12; }
    """
    BINDINGS = [_SIGN_IN, _DEMO]

    def __init__(self, options: LaunchOptions, enter: Callable[[Session], object]) -> None:
        super().__init__()
        self._options, self._enter = options, enter
        self.page = Page(_NO_KEY)
        self.page.set_title("pinecall-tui")
        # Set when the user turns to something else, so that the attempt under way is dropped.
        self._cancelled = threading.Event()

    def compose(self) -> ComposeResult:
        rebound = self._options.session.config.keys if self._options.session else {}
        keys = [
            (rebound.get(str(binding.id), binding.key), binding.tooltip)
            for binding in (_SIGN_IN, _DEMO)
        ]
        with Vertical():
            yield self.page
            yield Buttons(
                [Choice(key, key, label) for key, label in [*keys, ("q", "Quit")]], width=18
            )

    def on_mount(self) -> None:
        if session := self._options.session:
            self.page.show(
                [line((f"◌ Connecting, with the key from {session.credentials.source}…", "accent"))]
            )
            self._connect(session, self._cancelled)

    def _connect(self, session: Session, cancelled: threading.Event) -> None:
        def failed(error: Exception) -> None:
            if not cancelled.is_set():
                self._show_problem(
                    error,
                    line((f"The key is from {session.credentials.source}. Trying again…", "muted")),
                )
                self.set_timer(_RETRY_S, lambda: self._connect(session, cancelled))

        if not cancelled.is_set():
            in_thread(
                self.app,
                session.identify,
                lambda _: None if cancelled.is_set() else self._finish(session),
                failed,
            )

    def _finish(self, session: Session) -> None:
        self._cancelled.set()
        self._enter(session)

    def _show_problem(self, error: Exception, *more: Line) -> None:
        if not isinstance(error, Problem):
            raise error
        self.page.show([line((str(error), "bad")), BLANK, *more])

    def action_demo(self) -> None:
        self.app.exit(OPEN_THE_DEMO)

    def action_sign_in(self) -> None:
        form = widgets.form.Form(
            "Sign in",
            [widgets.form.Blank("url", "The gateway's address", default_login_url())],
            lambda values: self._pair(checked_url(values["url"])),
            lines=[line("You get a link to open in a browser where you are signed in.")],
            verb="Continue",
            check=lambda values: checked_url(values["url"]),
        )
        self.app.push_screen(form)

    def _pair(self, url: str) -> None:
        self._cancelled.set()
        cancelled = self._cancelled = threading.Event()
        self.page.show([line(("◌ Asking the gateway for a link…", "accent"))])

        def pair() -> Session:
            pairing = start_pairing(url)
            post(self.app, lambda: self._show_link(pairing))
            credentials = await_key(pairing, cancelled.is_set)
            return Session.open(
                env=self._options.env, agent=self._options.agent, credentials=credentials
            )

        in_thread(
            self.app,
            pair,
            lambda session: self._connect(session, cancelled),
            lambda error: None if cancelled.is_set() else self._show_problem(error),
        )

    def _show_link(self, pairing: Pairing) -> None:
        self.app.copy_to_clipboard(pairing.link)
        self.page.show(
            [
                line("Open this link, which is also on the clipboard, and approve this terminal:"),
                BLANK,
                line((pairing.link, "key")),
                BLANK,
                line(("◌ Waiting for you…", "accent")),
            ]
        )
