"""The parts of the verb `test`."""
