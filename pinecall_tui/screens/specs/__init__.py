"""The Specs tab of the Goldens screen."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.specs import page, save_dialog, spec_list, tab
else:
    __getattr__ = lazy_modules(__name__)
