"""Specs and their results."""
