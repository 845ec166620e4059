"""Calls and their logs."""
