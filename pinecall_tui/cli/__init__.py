"""The verbs: each parses, calls an action and prints."""
