"""Limits on input, set well above real use. Input beyond them is refused before any work."""

from nlgkit.errors import InputError

MAX_TEXT_CHARACTERS = 20_000
MAX_FIELDS = 1_000
MAX_NESTING = 50
MAX_MODEL_BYTES = 1 << 30
MAX_BOOK_BYTES = 16 << 20
MAX_VARIANTS = 100


def check_limit(size: int, limit: int, what: str) -> None:
    """Refuse `size` of `what`, such as "characters in text 7", when it is over the limit."""
    if size > limit:
        raise InputError(f"There are {size:,} {what}, and the limit is {limit:,}.")
