"""Deciding where each word is true, and which words nothing accounts for."""
