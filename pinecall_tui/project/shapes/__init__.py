"""The fields that a test file may have. Pydantic is imported when the first file is checked."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.project.shapes import golden, golden_schema, memory
else:
    __getattr__ = lazy_modules(__name__)
