"""Checking a text with its values masked, so that one verdict serves all texts worded alike.

"The Otter costs £7.50." and "The Wren costs £9.00." are both "The ① costs £②." If that passes, and
no value runs into the words around it, both pass. Otherwise nothing is known.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from nlgkit.text import UNSPACED
from nlgkit_phrasebook.book import Slot
from nlgkit_phrasebook.checking import BookChecker

# Characters for private use, which the check takes for neither letters nor digits.
_FIRST_MASK = 0xF0000
_MASK = "[\U000f0000-\U000fffff]"
_ALNUM = rf"[^\W_{UNSPACED}]"
_RUNS_ON = re.compile(rf"(?:{_ALNUM}|\d[.,]|{_MASK}[.,]?){_MASK}|{_MASK}(?:{_ALNUM}|[.,]\d)")
_BEFORE_A_VALUE = re.compile(rf"{_MASK}(?= {_MASK})")


class MaskedChecker:
    def __init__(
        self, checker: BookChecker, bits: Mapping[str, int], names: Callable[[int], list[str]]
    ) -> None:
        """`bits` and `names` turn columns into a set of bits, and back."""
        self._checker, self._names = checker, names
        self._masks = {name: chr(_FIRST_MASK + n) for n, name in enumerate(bits)}
        self._judged = lru_cache(maxsize=1 << 13)(self._judge)

    def passes(
        self, text: str, texts: Mapping[str, Mapping[Slot, str | None]], owed: int, failed: int
    ) -> bool:
        """Whether the text is sure to pass `BookChecker.check`. `texts` are each value's forms."""
        masks: dict[str, str] = {}
        for name, own in texts.items():
            for form in own.values():
                # Equal values cannot be told apart.
                if form and masks.setdefault(form.casefold(), m := self._masks[name]) != m:
                    return False
        text = text.casefold()
        for form in sorted(masks, key=len, reverse=True):
            text = text.replace(form, masks[form])
        if (leading := self._judged(text, owed, failed)) is None:
            return False
        for form, mask in masks.items() if leading else ():
            if mask in leading and self._checker.ends_in_cue(form):
                return False
        return True

    def _judge(self, masked: str, owed: int, failed: int) -> str | None:
        """If it passes, the masks that stand right before another, and so might hide its cue."""
        names = self._names(owed)
        forms = {name: [self._masks[name]] for name in names}
        if _RUNS_ON.search(masked) or not self._checker.check(masked, forms, names, failed).ok:
            return None
        return "".join(_BEFORE_A_VALUE.findall(masked))
