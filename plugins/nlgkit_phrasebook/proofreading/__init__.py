"""Checking a text that the book did not write, whose wording may be its own.

It goes by stems, usual formats, and the words that the examples tie to each value and slot.
"""
