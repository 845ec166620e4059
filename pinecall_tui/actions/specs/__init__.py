"""Selecting and playing YAML specs."""
