"""Calls as text."""
