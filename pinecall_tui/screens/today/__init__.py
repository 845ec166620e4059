"""What happened, and what needs the user."""
