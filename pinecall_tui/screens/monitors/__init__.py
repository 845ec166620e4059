"""The Monitors screen."""
