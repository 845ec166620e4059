"""Specs' results as text."""
