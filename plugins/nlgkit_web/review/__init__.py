"""A page for reading a book beside its texts, and editing it."""
