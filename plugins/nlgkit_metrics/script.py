"""Choosing a tokeniser by the script of the references.

`bleu` and `nist` use `13a` where words have spaces between them, `zh` for Chinese, and `char` for
Japanese, Thai, Lao, Khmer and Burmese. `ter` counts words in the first case, and else characters.
"""

from collections.abc import Sequence

from nlgkit.data import sample_evenly
from nlgkit.text import is_unspaced

# This many texts, evenly spread, tell the script.
_SAMPLE = 200


def tokeniser_for(references: Sequence[Sequence[str]]) -> str:
    """sacreBLEU's name for the tokeniser. `13a` would take an unspaced sentence for one word."""
    sample = " ".join(text for own in sample_evenly(references, _SAMPLE) for text in own)
    if not is_unspaced(sample):
        return "13a"
    # `zh` keeps numbers and Latin words whole, but splits only Han characters.
    han = sum("\u3400" <= character <= "\u9fff" for character in sample)
    others = sum(character.isalpha() and is_unspaced(character) for character in sample) - han
    return "zh" if han > 20 * others else "char"
