"""Runs, diffs and CI reports as text."""
