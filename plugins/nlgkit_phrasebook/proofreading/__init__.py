"""Checking a text that the book did not write, whose wording may be its own."""
