"""The book as text that a person can read and edit. `read_book` undoes `write_book`."""
