"""The MCP server, through which a coding assistant reads, plays and proves cases."""
