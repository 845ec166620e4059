"""The verb `judges`."""
