"""A seeded user who presses anything, for the tests and for `benchmarks.random_keys`."""
