"""The MCP server, through which a coding assistant reads, plays and proves cases."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.mcp import server, tools
else:
    __getattr__ = lazy_modules(__name__)
