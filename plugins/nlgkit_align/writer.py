"""From pieces to a text: values spelled as the training texts spell them, with spans."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from attrs import frozen

from nlgkit import Generation, Span, State
from nlgkit.data import sample_evenly
from nlgkit.records import Number, Record, Value, spell
from nlgkit.text import SENTENCE_ENDS, Orthography, one_line, tokenise
from nlgkit_align.aligner import Alignment
from nlgkit_align.corpus import CLAUSE_ENDS
from nlgkit_align.pieces import HOLE, Phrase, Piece, slot_of, value_of
from nlgkit_align.values import Way, rounded

_CASES = (str, str.lower, str.title)
# A style is a case, with underscores kept or made spaces. Style 0 changes nothing.
_STYLES = range(2 * len(_CASES))
_STYLE_SAMPLE = 5000


@frozen
class Writer:
    orthography: Orthography
    styles: dict[str, int]
    roundings: dict[str, int]
    # The tokens between a list's items, and those before its last.
    joints: list[list[str]]
    # The mark that most texts end with, if any.
    final_mark: str

    @classmethod
    def learn(cls, alignment: Alignment, joints: Counter[tuple[bool, tuple[str, ...]]]) -> Writer:
        texts = alignment.texts
        endings = Counter(each.text.tokens[-1] for each in texts if each.text.tokens)
        marks = [mark for mark, _ in endings.most_common() if mark in SENTENCE_ENDS]
        ranked = [pair for pair, _ in joints.most_common()]
        return cls(
            Orthography.learn(each.example.text for each in texts),
            _styles(alignment),
            alignment.roundings,
            [next(([*j] for at, j in ranked if at == last), [","]) for last in (False, True)],
            marks[0] if 2 * sum(endings[mark] for mark in marks) > len(texts) else "",
        )

    @classmethod
    def load(cls, state: State) -> Writer:
        own: State = {"orthography": Orthography(**state["orthography"])}
        return cls(**state | own)

    def words(self, record: Record, field: int, phrase: Phrase) -> list[str]:
        """The phrase with its hole filled, as the tokens that a user's language model knows."""
        return [word for token in self._fill(record, field, phrase) for word in tokenise(token)]

    def write(
        self, records: Sequence[Record], pieces: Sequence[Piece], unsaid: Iterable[str] = ()
    ) -> Generation:
        tokens: list[str] = []
        bounds = []
        for piece in pieces:
            start = len(tokens)
            for token in self._fill(records[piece.record], piece.field, piece.phrase):
                # "Acme Inc." ends its sentence with one full stop.
                if not (token in CLAUSE_ENDS and tokens and tokens[-1].endswith(token)):
                    tokens.append(token)
            bounds.append((start, len(tokens)))
        if tokens[-1] in CLAUSE_ENDS - SENTENCE_ENDS and self.final_mark:
            tokens[-1] = self.final_mark
        elif self.final_mark and tokens[-1][-1] not in SENTENCE_ENDS:
            tokens.append(self.final_mark)
        text, offsets = self.orthography.write(tokens)
        for token, (start, end) in zip(tokens, offsets, strict=True):
            # "iPhone" stays so at the start of a sentence.
            if token[0].islower() and not token.islower() and end - start == len(token):
                text = text[:start] + token + text[end:]
        spans = (
            Span(offsets[start][0], offsets[end - 1][1], piece.record, _name(records, piece))
            for piece, (start, end) in zip(pieces, bounds, strict=True)
            if start < end
        )
        return Generation(text, tuple(spans), tuple(unsaid))

    def _fill(self, record: Record, field: int, phrase: Phrase) -> Sequence[str]:
        if HOLE not in phrase.frame:
            return phrase.frame
        said = phrase.name or self._spell(slot_of(record, field), value_of(record, field))
        return phrase.filled(said)

    def _spell(self, slot: str, value: Value) -> list[str]:
        if isinstance(value, tuple):
            items = [tokens for item in value if (tokens := self._spell(slot, item))]
            spelled = []
            for i, tokens in enumerate(items):
                spelled += [*self.joints[i == len(items) - 1], *tokens] if i else tokens
            return spelled
        if isinstance(value, Number):
            said = rounded(value.value, Way(self.roundings.get(slot, Way.EXACT)))
            return [value.text if said == value.value else Number.of(said).text]
        text = one_line(spell(value))
        styled = _styled(text, self.styles.get(slot, 0)).strip()
        return [styled or text] if text else []


def _name(records: Sequence[Record], piece: Piece) -> str | None:
    return records[piece.record].fields[piece.field].name if piece.field >= 0 else None


def _styled(text: str, style: int) -> str:
    case, spaced = divmod(style, 2)
    return _CASES[case](text.replace("_", " ") if spaced else text)


def _styles(alignment: Alignment) -> dict[str, int]:
    """The style in which each slot's values are most often found in the texts."""
    found: dict[str, Counter[int]] = defaultdict(Counter)
    for each in sample_evenly(alignment.texts, _STYLE_SAMPLE):
        for index, field, way in zip(*each[2:], strict=True):
            if way == Way.COPY:
                record = each.example.records[index]
                value = value_of(record, field)
                text = spell(value[0] if isinstance(value, tuple) else value)
                found[slot_of(record, field)].update(
                    style for style in _STYLES if _styled(text, style) in each.example.text
                )
    # A slot that never had an underscore follows the others.
    spaced = int(sum(own[1] - own[0] for own in found.values()) > 0)
    order = sorted(_STYLES, key=lambda style: (style // 2, style % 2 != spaced))
    return {slot: max(order, key=own.__getitem__) for slot, own in found.items()}
