"""The thesauri."""

import pytest

from nlgkit_languages.de import German
from nlgkit_languages.en import English
from nlgkit_languages.es import Spanish
from nlgkit_languages.fr import French
from nlgkit_languages.nl import Dutch


@pytest.mark.parametrize(
    ("language", "word", "synonym", "other", "free"),
    [
        (English, "exploded", "Burst", "arrived", "free"),
        (German, "abgesagt", "gestrichen", "bezahlt", "kostenlose"),
        (French, "annulée", "supprimé", "payé", "gratuite"),
        (Spanish, "cancelada", "anulado", "pagado", "gratuita"),
        (Dutch, "afgelast", "geschrapt", "betaald", "gratis"),
    ],
)
def test_words_in_any_form_share_their_meanings(language, word, synonym, other, free):
    meanings = language().meanings
    assert meanings(word) & meanings(synonym)
    assert not meanings(word) & meanings(other)
    assert "none" in meanings(free)
