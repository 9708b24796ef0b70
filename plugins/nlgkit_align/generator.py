"""What the generators that are built on the aligner share.

A language model that is trained here has one token for all the values of a field with many.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from itertools import chain
from typing import Any, TypeVar

import attrs
from attrs import frozen

from nlgkit import (
    Context,
    Dataset,
    Engine,
    Generation,
    LanguageModel,
    Learner,
    Registry,
    Scope,
    State,
    Training,
    option,
    raw_option,
)
from nlgkit.errors import CannotSayError, InputError
from nlgkit.limits import MAX_FIELDS, check_limit
from nlgkit.records import Record, is_nested, spell
from nlgkit_align import aligner
from nlgkit_align.pieces import HOLE, Cut, Cutter, Phrase, Piece, slot_of
from nlgkit_align.traits import Traits
from nlgkit_align.wording import Wording
from nlgkit_align.writer import Writer
from nlgkit_ngram.choice import DEFAULT_LM, load_language_model, train_language_model


@frozen
class GeneratorOptions:
    lm: str = option(DEFAULT_LM, "A language model's name, or an ARPA or KenLM file", decoding=True)
    order: int = option(4, "The n-gram order of the language model", minimum=1)
    passes: int = option(aligner.DEFAULT_PASSES, "EM passes in each aligner stage", minimum=1)
    raw: bool = raw_option()


OptionsT = TypeVar("OptionsT", bound=GeneratorOptions)


@frozen(eq=False)
class Phrasing:
    """How fields are said and written, and the language model."""

    wording: Wording
    writer: Writer
    lm: LanguageModel
    # Whether the language model was trained here, with one token for all of a field's values.
    classes: bool

    def tokens(self, record: Record, field: int, phrase: Phrase) -> Sequence[str]:
        """A phrase as the language model reads it."""
        if self.classes:
            return class_tokens(self.wording.traits, record, field, phrase)
        return self.writer.words(record, field, phrase)

    def require_names(self, records: Sequence[Record]) -> None:
        if self.wording.symbolic and (lacking := [*chain(*map(self.wording.nameless, records))]):
            raise CannotSayError(
                f"Training taught no wording for {', '.join(lacking)}. Add examples that say it."
            )

    def write(self, records: Sequence[Record], pieces: Sequence[Piece]) -> Generation:
        said = {(piece.record, piece.field) for piece in pieces}
        unsaid = (
            record.fields[field].name if field >= 0 else record.type
            for index, record in enumerate(records)
            for field in self.wording.required(record)
            if (index, field) not in said
        )
        return self.writer.write(records, pieces, dict.fromkeys(unsaid))

    def state(self) -> State:
        return {
            "wording": _shallow(self.wording) | {"traits": _shallow(self.wording.traits)},
            "writer": attrs.asdict(self.writer),
            "lm": self.lm.state(),
        }

    @classmethod
    def load(cls, state: State, lm: str, registry: Registry) -> Phrasing:
        wording = state["wording"]
        own = {"scope": Scope(wording["scope"]), "traits": Traits(**wording["traits"])}
        return cls(
            Wording(**wording | own),
            Writer.load(state["writer"]),
            load_language_model(state["lm"], registry, lm),
            lm in registry.names("language_model"),
        )


class AlignedLearner(Learner[OptionsT]):
    """Aligns the texts, and leaves to `fit` the choice and order of their pieces."""

    def refusal(self, dataset: Dataset) -> str | None:
        return aligner.refusal(dataset)

    def train(self, dataset: Dataset, options: OptionsT, context: Context) -> Training:
        alignment = aligner.align(dataset, context, options.passes)
        engine = self.learn(alignment, options, context)
        return Training(engine, alignment.matching(), alignment.lines())

    def learn(self, alignment: aligner.Alignment, options: OptionsT, context: Context) -> Engine:
        cutter = Cutter(alignment)
        if not (cuts := cutter.cut()):
            raise untied()
        wording = Wording.learn(cuts, alignment.scope, alignment.traits, alignment.corpus.copies)
        writer = Writer.learn(alignment, cutter.joints)
        texts = [words_of(cut.records, cut.whole, wording.traits) for cut in cuts]
        lm = train_language_model(texts, options.lm, options.order, context.registry)
        classes = options.lm in context.registry.names("language_model")
        return self.fit(cuts, Phrasing(wording, writer, lm, classes), options, context)

    @abstractmethod
    def fit(
        self, cuts: Sequence[Cut], phrasing: Phrasing, options: OptionsT, context: Context
    ) -> Engine:
        """Learn the rest, from texts that are cut into pieces."""


def class_tokens(traits: Traits, record: Record, field: int, phrase: Phrase) -> Sequence[str]:
    """The phrase's tokens, with the slot's own in the hole unless the field is closed."""
    if HOLE not in phrase.frame:
        return phrase.frame
    slot = slot_of(record, field)
    filling: tuple[str, ...] = (f"<{slot}>",)
    if traits.closed.get(slot):
        filling = phrase.name or (spell(record.fields[field].value).lower(),)
    return phrase.filled(filling)


def words_of(records: Sequence[Record], pieces: Sequence[Piece], traits: Traits) -> list[str]:
    """The tokens of a text, with one token for all the values of an open field."""
    return [
        token
        for piece in pieces
        for token in class_tokens(traits, records[piece.record], piece.field, piece.phrase)
    ]


def check_input(records: Sequence[Record]) -> None:
    size = sum(max(1, len(record.fields)) for record in records)
    check_limit(size, MAX_FIELDS, "fields in the input")
    if any(map(is_nested, records)):
        raise CannotSayError("This model cannot speak of records that hold other records.")


def untied() -> InputError:
    return InputError("No text could be tied to its records. Give more examples.")


def nothing_to_say(records: Sequence[Record]) -> CannotSayError:
    kinds = ", ".join(dict.fromkeys(record.type for record in records))
    return CannotSayError(f"The training texts gave no words for these records: {kinds}.")


def _shallow(instance: Any) -> State:
    return attrs.asdict(instance, recurse=False)
