"""The tables and their migrations. SQLModel is imported on first use."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.store.schema import conditions, migrations, tables
else:
    __getattr__ = lazy_modules(__name__)
