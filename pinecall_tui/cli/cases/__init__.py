"""The verb `cases`."""
