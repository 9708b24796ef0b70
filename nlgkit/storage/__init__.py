"""Models and corpora on disk."""
