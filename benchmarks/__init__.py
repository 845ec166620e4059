"""Measurements of the real program, each beside a bare Textual app timed in the same run."""
