"""Judges, their rates and people's labels."""
