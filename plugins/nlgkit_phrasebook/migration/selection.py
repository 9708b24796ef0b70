"""Opening a format-1 model that selects among records."""

from attrs import evolve

from nlgkit import Schema, State
from nlgkit_phrasebook.book import Book, Column, Part, Phrase, Slot, Template
from nlgkit_phrasebook.book_file.writing import write_book
from nlgkit_phrasebook.migration.phrases import convert_columns, convert_phrase, holes_of
from nlgkit_phrasebook.rows import Layout
from nlgkit_phrasebook.selection.engine import rounded
from nlgkit_phrasebook.selection.inputs import STRICT, UNBACKED
from nlgkit_phrasebook.syntax import ordered


def migrate(state: State, schema: Schema) -> State:
    """Today's state. The trees are kept as they are, and every phrase keeps its number."""
    old = state["book"]
    templates = []
    for number, saved in enumerate(old["phrases"]):
        phrase = convert_phrase(old, saved)
        holes = holes_of(saved["text"])
        if saved.get("spare") or len(set(holes)) < len(holes):
            phrase = evolve(phrase, conditions=ordered([*phrase.conditions, UNBACKED]))
        templates.append(Template(_rounded(phrase, state["numbers"]), number=number))
    book = Book(
        Layout(qualified=True),
        columns=convert_columns(old) | {STRICT: Column(STRICT)},
        templates=tuple(templates),
        capitals=any(not saved["text"].islower() for saved in old["phrases"]),
        space=old.get("space", " "),
    )
    numbers = {
        name: {"values": own["values"], "written": own["written"]}
        for name, own in state["numbers"].items()
    }
    kept = {key: state[key] for key in ("columns", "topics")}
    return {"lines": list(write_book(book)), "numbers": numbers, **kept}


def _rounded(phrase: Phrase, numbers: State) -> Phrase:
    """Format 1 chose a rounding as it wrote. A slot takes the one that its field mostly had."""

    def convert(part: Part) -> Part:
        if not isinstance(part, Slot) or part.format or part.name not in numbers:
            return part
        own = numbers[part.name]
        step = max(own["steps"], key=lambda s: (rounded(own["values"], s) == own["written"]).sum())
        return part._replace(format=(f"round {step:g}",)) if step else part

    return evolve(phrase, parts=tuple(map(convert, phrase.parts)))
