"""One module per verb: each parses, calls the harness and prints."""
