"""Two calls side by side."""
