"""Contacts' facts, and the tests of memory."""
