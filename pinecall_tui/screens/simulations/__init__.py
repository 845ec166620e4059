"""The Simulations screen."""
