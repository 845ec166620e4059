"""The verb `test`."""
