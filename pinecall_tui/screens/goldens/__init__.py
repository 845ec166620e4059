"""The Goldens screen."""
