"""Cells with a capital that the texts do not keep: "Fast food", beside "Greek"."""

from collections import Counter, defaultdict

from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.learning.alignment.aligning import Aligned
from nlgkit_phrasebook.learning.features import Profile
from nlgkit_phrasebook.settings import SUPPORT


def spellings(aligned: Aligned, profile: Profile) -> dict[tuple[str, str], str]:
    """Lexicon entries for the values that most texts have in lower case, inside a sentence."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for own, row, text in zip(aligned.mentions, aligned.rows, aligned.texts, strict=True):
        for start, end, name, format in own:
            is_inner = text[:start].rstrip()[-1:] not in {"", *SENTENCE_ENDS}
            if format == () and is_inner and profile.kinds[name] == "category":
                seen[str(row[name])][text[start:end]] += 1
    return {
        ("spelling", value.casefold()): lower
        for value, counts in seen.items()
        if (lower := value.lower()) != value
        if counts[lower] >= max(SUPPORT - 1, counts.total() / 2)
    }
