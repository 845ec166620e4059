"""Contacts' facts and memory tests as text."""
