"""Training a model, and using it."""
