"""The book as text that a person can read and edit. `read_book` undoes `write_book`.

Besides its sentences and definitions, an exported book has lines for how rows are read (`types`,
`records`, `names`), what was `learned`, the examples' words (`usage`) and the options (`model`).
"""
