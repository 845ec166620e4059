"""The verb `personas`."""
