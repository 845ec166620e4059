"""Which agent is meant, and the processes that run it."""
