"""Training WASP on weighted pairs, and scoring pairs for the ambiguity loop."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property

from nlgkit import CannotSayError, Context, Dataset, Grammar, InputError, Matching, Record
from nlgkit.text import Orthography, tokenise
from nlgkit_align.aliases import with_aliases
from nlgkit_align.names import Names, Reading, participants_of, values_of
from nlgkit_align.vetting import vet
from nlgkit_ambiguity import Pair, all_pairs, as_matched
from nlgkit_ngram.choice import train_language_model
from nlgkit_wasp.aligned import NO_HINTS, AlignedCorpus, Hints
from nlgkit_wasp.alignment import Sentence
from nlgkit_wasp.engine import WaspEngine
from nlgkit_wasp.generator import Generator
from nlgkit_wasp.generator_training import score_rules
from nlgkit_wasp.naming import given_names
from nlgkit_wasp.options import WaspOptions
from nlgkit_wasp.parser import ChartParser
from nlgkit_wasp.parser_training import train_parser
from nlgkit_wasp.trees import Meanings

# The paper compares a comment with the one best sentence, which misses an event's other wordings.
_WORDINGS = 5
# NIST scores are far flatter than probabilities, and IGSL's weights would swamp them.
_SHARPNESS = 3


class Trainer:
    """What every round of the ambiguity loop shares."""

    def __init__(self, dataset: Dataset, options: WaspOptions, context: Context) -> None:
        self.options, self._registry, self._dataset = options, context.registry, dataset
        self.decoder = self._registry.decoder(options.decoder)
        self._texts = [each.text for each in dataset.examples]
        records = dict.fromkeys(record for each in dataset.examples for record in each.records)
        grammar = dataset.schema.grammar
        meanings = Meanings(grammar or Grammar.induce(records), not grammar)
        self.meanings = meanings.with_echoes(records)
        self._names = given_names(dataset, self.meanings)
        self._tree = cache(self.meanings.tree)
        self._words = {text: tuple(tokenise(text)) for text in self._texts}
        self.orthography = Orthography.learn(self._texts)
        tokenised = [self._words[text] for text in self._texts]
        self.lm = train_language_model(tokenised, options.lm, options.order, self._registry)

    def train(self, pairs: Sequence[Pair]) -> Round:
        return self._round((self._reading(pair), pair.weight) for pair in pairs)

    def vet(self, trained: Round, matching: Matching) -> tuple[WaspEngine, Matching]:
        """WASP trained again on the pairs that pass vetting, and what is left of the matching."""
        matched = list(map(self._reading, all_pairs(as_matched(self._dataset, matching))))
        known = with_aliases(trained.corpus.sure_names(), matched)
        participants = participants_of(self._dataset)
        names = Names(known, matched, participants)
        vetted = vet(self._dataset, matching, names, self._words.__getitem__)
        if not vetted.plain:
            return trained.engine(), matching
        sided = (each for pair in self._dataset.opposites for each in pair)
        hints = Hints(
            {value: own for value, own in known.items() if value in participants},
            {value for event in sided for _, value in values_of(event)} - participants,
        )
        parser = self._round((reading, 1) for _, reading in vetted.heard).parser
        generator = self._round(((reading, 1) for _, reading in vetted.plain), hints).generator
        return WaspEngine(generator, parser, self.orthography, self.options), vetted.matching

    def _reading(self, pair: Pair) -> Reading:
        return self._words[pair.example.text], pair.record

    def _round(self, readings: Iterable[tuple[Reading, float]], hints: Hints = NO_HINTS) -> Round:
        weights: dict[Reading, float] = defaultdict(float)
        for (words, record), weight in readings:
            if words:
                weights[words, record] += weight
        if not weights:
            raise InputError("There is nothing to learn from: no text has a meaning.")
        sentences = [Sentence(w, self._tree(record), n) for (w, record), n in weights.items()]
        return Round(self, AlignedCorpus(self.meanings, sentences, self._names, hints))

    def parsing_scores(self, trained: Round, pairs: Sequence[Pair]) -> list[float]:
        """WASPER: the probability that the comment parses as the candidate."""
        scores: dict[str, dict[Record, float]] = defaultdict(dict)
        for pair in pairs:
            scores[pair.example.text][pair.record] = 0.0
        for text, own in scores.items():
            chances = trained.parser.probabilities(self._words[text], list(map(self._tree, own)))
            own.update(zip(list(own), chances, strict=True))
        return [scores[pair.example.text][pair.record] for pair in pairs]

    def generation_scores(self, trained: Round, pairs: Sequence[Pair]) -> list[float]:
        """WASPER-GEN: the comment's expected NIST against sentences made from the candidate."""

        @cache
        def wordings(record: Record) -> list[tuple[str, float]]:
            try:
                return trained.generator.wordings(self._tree(record), _WORDINGS)
            except CannotSayError:
                return []

        @cache
        def score(text: str, record: Record) -> float:
            comment = " ".join(self._words[text])
            expected = sum(share * self._nist(comment, each) for each, share in wordings(record))
            return expected**_SHARPNESS

        return [score(pair.example.text, pair.record) for pair in pairs]

    @cached_property
    def _nist(self) -> Callable[[str, str], float]:
        comments = [" ".join(self._words[text]) for text in self._texts]
        return self._registry.metric("nist").sentence_scorer(comments)


class Round:
    """WASP on one set of pairs. Its parser and its generator are trained when first asked for."""

    def __init__(self, trainer: Trainer, corpus: AlignedCorpus) -> None:
        self._trainer, self.corpus = trainer, corpus

    @cached_property
    def parser(self) -> ChartParser:
        return train_parser(self.corpus)

    @cached_property
    def generator(self) -> Generator:
        copied = self.corpus.naming.copied
        return Generator(score_rules(self.corpus), copied, self._trainer.lm, self._trainer.decoder)

    def engine(self) -> WaspEngine:
        shared = self._trainer
        return WaspEngine(self.generator, self.parser, shared.orthography, shared.options)
