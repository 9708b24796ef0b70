"""Compiled code, worker processes and clusters."""
