"""The Specs tab of the Goldens screen."""
