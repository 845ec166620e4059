"""Editing judges, and reading how they have done."""
