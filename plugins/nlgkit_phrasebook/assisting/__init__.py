"""Having a language model improve a book, and testing what it returns against the examples."""
