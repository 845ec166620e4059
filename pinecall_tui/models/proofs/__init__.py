"""Proofs of a fix, and the rule that decides them."""
