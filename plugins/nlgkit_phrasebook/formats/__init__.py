"""Formats: how a value is written. Learning, parsing and checking find a value by writing it."""
