"""Personas, and the calls that they make."""
