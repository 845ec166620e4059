"""Runs of goldens, their plays and their diffs."""
