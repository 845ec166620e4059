"""Picking an agent, and the state and output of its process."""
