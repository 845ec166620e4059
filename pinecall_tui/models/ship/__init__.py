"""Canaries: their state, counts and verdict."""
