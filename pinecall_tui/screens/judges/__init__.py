"""The Judges screen."""
