"""The Simulations screen."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.simulations import (
        generate_dialog,
        keys,
        live_simulations,
        live_tab,
        past_tab,
        persona_form,
        personas_tab,
        screen,
        start_dialog,
        tabs,
    )
else:
    __getattr__ = lazy_modules(__name__)
