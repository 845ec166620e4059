"""What a user can do, written once for the keys, the verbs and the MCP tools."""
