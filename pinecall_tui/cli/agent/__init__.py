"""The verb `agent`."""
