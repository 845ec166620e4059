"""Judges as text."""
