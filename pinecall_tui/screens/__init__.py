"""One module per screen: each arranges widgets and calls the harness."""
