"""Scoring and comparing learners."""
