"""What `train` shows of a book."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nlgkit import Section
from nlgkit_phrasebook.describing import show_duty
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.syntax import show_phrase

if TYPE_CHECKING:
    from nlgkit_phrasebook.learning.training import Learned

_SHOWN, _FEW_ROWS = 30, 25


def training_report(learned: Learned, examples: int) -> list[Section]:
    book = learned.book
    language = (
        "a language with no plugin" if book.language == "und" else f"language {book.language}"
    )
    notes = [
        f"Learned {len(book.templates):,} sentences from {learned.used:,} texts in {language}."
    ]
    if learned.used < examples:
        notes.append(f"Left out {examples - learned.used:,} of {examples:,} texts.")
    if learned.used < _FEW_ROWS:
        notes.append("More rows would help: wording must recur to be reused.")
    columns = [
        (name, f"{rate:.0%}", show_duty(book.columns[name]), book.computed.get(name, ""))
        for name, rate in learned.rates.items()
        if rate
    ]
    unused = [
        (name, "No text copies it, and no wording recurs with its values.")
        for name, rate in learned.rates.items()
        if not rate and name not in book.computed and name != TYPE
    ]
    always = [(show_phrase(each.phrase, {}).strip(),) for each in book.templates if each.always]
    recurring = sorted(
        (each for each in learned.unused if each.texts > 1), key=lambda each: -each.texts
    )
    dropped = [
        (
            text,
            str(count),
            f"No column backs: {', '.join(claims)}" if claims else "It says no column.",
        )
        for text, count, claims in recurring[:_SHOWN]
    ]
    return [
        Section("Phrasebook", ("",), [(note,) for note in notes]),
        Section("Columns", ("column", "texts that say it", "duty", "computed as"), columns),
        Section("Columns that no text will say", ("column", "why"), unused),
        Section("Taken as true of every such row", ("sentence",), always),
        Section("Recurring sentences that were not used", ("sentence", "texts", "why"), dropped),
    ]
