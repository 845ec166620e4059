"""What the gateway remembers of contacts."""
