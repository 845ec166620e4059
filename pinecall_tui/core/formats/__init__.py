"""Config file formats. A parser is imported only when there is a file to read."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.core.formats import dotenv_file, toml_file
else:
    __getattr__ = lazy_modules(__name__)
