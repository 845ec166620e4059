"""The demo: the real gateway on loopback, with a scripted model, two agents and their calls."""
