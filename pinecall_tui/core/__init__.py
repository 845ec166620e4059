"""Config, credentials, errors, files and text. Quick to import."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.core import (
        cells,
        child_process,
        config,
        crash,
        credentials,
        days,
        errors,
        files,
        formats,
        json_items,
        keys,
        lazy,
        matching,
        network,
        paths,
        text,
        typed,
    )
else:
    __getattr__ = lazy_modules(__name__)
