"""A word that agrees with a value, as a choice among its forms."""

from __future__ import annotations

from nlgkit.text import capitalise
from nlgkit_phrasebook.book import Choice, Part, Phrase, Slot
from nlgkit_phrasebook.learning.logic import Conditions, conjoin, implies
from nlgkit_phrasebook.learning.sentences import Sentence, Token
from nlgkit_phrasebook.syntax import ordered


def of_any_form(token: Token) -> Conditions:
    """A token's conditions, less those that only choose among its forms."""
    if not token.forms:
        return token.conditions
    features = {each.feature for each in token.forms[0].conditions}
    return frozenset(each for each in token.conditions if each.feature not in features)


def inflected(token: Token, known: Conditions) -> Part:
    """The forms that a token can have where `known` holds: `(Il [if …]|Elle [if …])`."""

    def cased(part: str | Slot) -> str | Slot:
        return capitalise(part) if isinstance(part, str) and token.text[:1].isupper() else part

    branches = [
        Phrase((cased(part),), ordered(own), penalty=int(not is_attested))
        for part, own, is_attested in token.forms
        if conjoin(known | own) is not None
    ]
    if len(branches) == 1 and implies(known, frozenset(branches[0].conditions)):
        return branches[0].parts[0]
    if token.forms and not branches:
        branches = [Phrase((token.slot or token.text,), ordered(token.forms[0].conditions))]
    return Choice(tuple(branches)) if branches else token.slot or token.text


def is_other_form(span: Sentence, other: Sentence) -> bool:
    """Whether two spans differ only in forms that the first has anyway."""
    return (
        len(span) == len(other)
        and all(
            a.key == b.key or any(form.part == (b.slot or b.key) for form in a.forms)
            for a, b in zip(span, other, strict=True)
        )
        and any(token.forms for token in span)
    )
