"""Diagnosing a group, fixing it and proving the fix."""
