"""The Calls screen."""
