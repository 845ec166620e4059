"""The verb `memory`."""
