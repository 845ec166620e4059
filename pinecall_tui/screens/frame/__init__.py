"""What every screen shares: the bars, the common keys and the app's context."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.frame import (
        action_buttons,
        bars,
        bell,
        context,
        help,
        keymap,
        launch_options,
        link_picker,
        navigation,
        navigator,
        scope,
        screen,
        suspend,
        too_small,
        welcome,
    )
else:
    __getattr__ = lazy_modules(__name__)
