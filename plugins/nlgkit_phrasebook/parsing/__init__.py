"""Parsing: a text is aligned with the book's templates, exactly or else at the least cost."""
