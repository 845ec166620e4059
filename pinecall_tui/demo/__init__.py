"""The real gateway on loopback, with a scripted model, an agent and calls."""
