"""Simulations and personas as text."""
