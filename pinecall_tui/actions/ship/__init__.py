"""Trying a change on a share of production's calls, and then giving it to all or taking it away."""
