"""Talking to an agent by hand, from nothing or from a turn of a call."""
