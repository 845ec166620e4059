"""Finding, deciding and keeping cases."""
