"""Goldens and their checks."""
