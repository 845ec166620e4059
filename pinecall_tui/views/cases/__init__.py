"""Cases as text."""
