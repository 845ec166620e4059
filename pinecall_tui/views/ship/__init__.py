"""Canaries as lines of text."""
