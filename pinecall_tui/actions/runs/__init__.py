"""Playing goldens, and reading past runs."""
