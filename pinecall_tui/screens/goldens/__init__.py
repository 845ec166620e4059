"""The Goldens screen."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.goldens import (
        cell_screen,
        diff_screen,
        repeats_form,
        run_list,
        run_pane,
        runner,
        runs_tab,
        screen,
        start_dialog,
        tests_tab,
    )
else:
    __getattr__ = lazy_modules(__name__)
