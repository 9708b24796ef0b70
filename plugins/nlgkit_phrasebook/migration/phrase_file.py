"""A format-1 phrase file, as edits to the saved state of the model that it was exported from."""

import re
import zlib
from collections.abc import Sequence
from typing import Any

from nlgkit import State
from nlgkit.errors import InputError
from nlgkit.files import located
from nlgkit.limits import MAX_TEXT_CHARACTERS, check_limit
from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.migration.books import UNKNOWN
from nlgkit_phrasebook.migration.phrases import holes_of
from nlgkit_phrasebook.migration.styles import Saved

_LINE = re.compile(r"(?:(\d{1,9}):|\+)(.*)")
_CLAUSE = re.compile(r"\s*(\[(?:says|if|type) [^\[\]]*\])")
# In format 1 these were plain text.
_NOW_SPECIAL = re.compile(r"(\{\{|\}\}|\{(?:[^{}\\]|\\.)+\})|[\\|()\[\]]")
# The columns of the table of links that hold phrases' numbers.
_EARLIER, _LAST, _NEXT = 0, 1, 3


def edit_state(state: State, lines: Sequence[str]) -> tuple[State, dict[int, str]]:
    """The state with the file's deletions and corrections, and its new sentences by line."""
    numbered = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    _check_origin(state, numbered[0][1])
    phrases = state["book"]["phrases"]
    kept: dict[int, Saved] = {}
    added: dict[int, str] = {}
    for number, line in numbered:
        if line.startswith("#"):
            continue
        with located(f"line {number}"):
            check_limit(len(line), MAX_TEXT_CHARACTERS, "characters in the line")
            if not (match := _LINE.fullmatch(line.partition("##")[0].strip())):
                raise InputError(
                    "A line starts with a phrase's number and `:`, with `+` or with `#`."
                )
            if match[1] is None:
                added[number] = _sentence(match[2], state["book"].get("stop", "."))
            elif (old := int(match[1])) in kept or old >= len(phrases):
                raise InputError(
                    f"Phrase {old} is repeated or unknown. A new phrase starts with `+`."
                )
            else:
                kept[old] = _corrected(phrases[old], match[2].strip())
    return _with_phrases(state, dict(sorted(kept.items()))), added


def _check_origin(state: State, header: str) -> None:
    texts = [phrase["text"] for phrase in state["book"]["phrases"]] if "book" in state else None
    if not header.endswith(f" {zlib.crc32(repr(texts).encode()):08x}"):
        raise InputError(
            "These phrases are from another model. Give the one that they were exported from."
        )


def _sentence(line: str, stop: str) -> str:
    """A new sentence, in today's syntax."""
    text = _NOW_SPECIAL.sub(lambda m: m[1] or "\\" + m[0], _CLAUSE.sub("", line).strip())
    if text and text[-1] not in SENTENCE_ENDS:
        text += stop
    return " ".join(["+", text, *_CLAUSE.findall(line)])


def _corrected(phrase: Saved, text: str) -> Saved:
    old = phrase["text"]
    if text == old.strip().replace("\\n", "\\\\n").replace("\n", "\\n").replace("##", "#\\#"):
        return phrase
    text = text.replace("\\n", "\n").replace("#\\#", "##")
    if sorted(holes_of(text)) != sorted(holes_of(old)) or (phrase.get("says") and not text):
        holes = " ".join(map(str, holes_of(old))) or "its words"
        raise InputError(f"This phrase must keep {holes}. To say something else, add a `+` line.")
    return {**phrase, "text": old[: len(old) - len(old.lstrip())] + text}


def _with_phrases(state: State, kept: dict[int, Saved]) -> State:
    numbers = {old: new for new, old in enumerate(kept)}
    edited: dict[str, Any] = {**state, "book": {**state["book"], "phrases": list(kept.values())}}
    if "topics" in state:
        edited["topics"] = [
            {**t, "passages": [[numbers[n] for n in own if n in numbers] for own in t["passages"]]}
            for t in state["topics"]
        ]
        return edited
    links = state["links"].copy()
    for column in (_EARLIER, _LAST, _NEXT):
        old = links[:, column].astype(int).tolist()
        links[:, column] = [numbers.get(n, n if n < 0 else UNKNOWN) for n in old]
    return {**edited, "links": links[(links[:, _LAST] != UNKNOWN) & (links[:, _NEXT] != UNKNOWN)]}
