"""The domain's types and rules, in plain Python."""
