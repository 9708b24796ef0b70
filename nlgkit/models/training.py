"""Training a model."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from nlgkit.data.dataset import Dataset, Gold, Scope
from nlgkit.data.frames import as_rows
from nlgkit.errors import InputError, PluginError, UnsupportedError
from nlgkit.files import UTF8
from nlgkit.interfaces.domain import Source
from nlgkit.interfaces.learner import Assistant, Context, Progress, Training
from nlgkit.interfaces.options import build_options
from nlgkit.interfaces.registry import Registry
from nlgkit.limits import MAX_FIELDS, MAX_TEXT_CHARACTERS, check_limit
from nlgkit.models.guard import Guard
from nlgkit.models.model import DEFAULT_DOMAIN as DEFAULT_DOMAIN
from nlgkit.models.model import DEFAULT_LEARNER as DEFAULT_LEARNER
from nlgkit.models.model import Model, Selection
from nlgkit.models.revision import Revision
from nlgkit.storage.corpora import Corpus, find_corpus

DEFAULT_SELECTOR = "likely"


@frozen
class Recipe:
    """What to train, by name, with the learner's checked options."""

    domain: str
    learner: str
    options: Any
    selector: str

    @classmethod
    def checked(
        cls,
        registry: Registry,
        domain: str,
        learner: str,
        options: Mapping[str, object] | None = None,
        selector: str = DEFAULT_SELECTOR,
    ) -> Recipe:
        """Fails on an unknown name or option before any data is read."""
        registry.domain(domain)
        if selector != DEFAULT_SELECTOR:
            registry.selector(selector)
        settings = build_options(registry.learner(learner).options, options or {}, learner)
        return cls(domain, learner, settings, selector)

    def needs_gold(self, registry: Registry) -> bool:
        return registry.learner(self.learner).needs_gold(self.options)

    def fit(self, dataset: Dataset, gold: Gold, context: Context) -> tuple[Model, Training]:
        """The learner sees `gold` only where its options ask for it."""
        registry = context.registry
        self.check(dataset, registry)
        seen = gold.disambiguate(dataset) if self.needs_gold(registry) else dataset
        context = evolve(context, glossary=registry.domain(self.domain).glossary)
        training = registry.learner(self.learner).train(seen, self.options, context)
        selection = None
        if dataset.schema.scope is Scope.ONE and dataset.events:
            selector = registry.selector(self.selector)
            probabilities = selector.train(dataset, training.matching)
            selection = Selection(self.selector, selector, probabilities)
        guarded = registry.domain(self.domain).guarded and hasattr(self.options, "raw")
        model = Model(
            self.domain,
            self.learner,
            self.options,
            dataset.schema,
            registry.domain(self.domain),
            training.engine,
            selection,
            tuple(training.report),
            Guard.learn(dataset, training.matching) if guarded else None,
        )
        return model, training

    def check(self, dataset: Dataset, registry: Registry) -> None:
        """Refuse data that is empty, over a limit, or of a kind that the learner cannot use."""
        if not any(each.records and each.text.strip() for each in dataset.examples):
            raise InputError("There is nothing to learn from: no example has both data and a text.")
        for each in dataset.examples:
            check_limit(len(each.text), MAX_TEXT_CHARACTERS, f"characters in text {each.id}")
            fields = max((len(record.fields) for record in each.records), default=0)
            check_limit(fields, MAX_FIELDS, f"fields in a record of example {each.id}")
        if reason := registry.learner(self.learner).refusal(dataset):
            able = [name for name in registry.names("learner") if _able(registry, name, dataset)]
            raise UnsupportedError(
                f"{self.learner} cannot learn from {self.domain} data: {reason}. "
                f"Learners that can: {', '.join(able) or 'none'}."
            )


def _able(registry: Registry, learner: str, dataset: Dataset) -> bool:
    try:
        return registry.learner(learner).refusal(dataset) is None
    except PluginError:
        return False


def open_source(
    registry: Registry,
    domain: str,
    data: Any = None,
    options: Mapping[str, object] | None = None,
    encoding: str = UTF8,
) -> tuple[Source, Corpus]:
    """The source for a path, for rows in memory or, given neither, for the domain's corpus."""
    reader = registry.domain(domain)
    settings = build_options(reader.options, options or {}, f"domain {domain}")
    if data is None or isinstance(data, str | os.PathLike):
        path, corpus = find_corpus(domain, reader, None if data is None else Path(data))
        return Source(path, settings, encoding), corpus
    return Source(Path("rows"), settings, encoding, list(as_rows(data))), "real"


def read(
    data: Any = None,
    *,
    domain: str = DEFAULT_DOMAIN,
    options: Mapping[str, object] | None = None,
    encoding: str = UTF8,
    registry: Registry | None = None,
) -> Dataset:
    """The examples that `train` would learn from, for using one stage alone."""
    registry = registry or Registry()
    return registry.domain(domain).read(open_source(registry, domain, data, options, encoding)[0])


def train(
    data: Any = None,
    *,
    text: str | None = None,
    events: Any = None,
    domain: str = DEFAULT_DOMAIN,
    learner: str = DEFAULT_LEARNER,
    selector: str = DEFAULT_SELECTOR,
    options: Mapping[str, object] | None = None,
    domain_options: Mapping[str, object] | None = None,
    phrases: str | os.PathLike[str] | None = None,
    assistant: Assistant | None = None,
    encoding: str = UTF8,
    seed: int = 0,
    registry: Registry | None = None,
    progress: Progress | None = None,
) -> Model:
    """Learn from a path, a list of dicts or a DataFrame; with no `data`, from the domain's corpus.

    `text` names a table's text column. `events` is a second table, of timed events that the texts
    comment on. `options` are the learner's. `phrases` is a book whose edits are to be kept.
    `assistant` gives a language model's answer to a prompt, and is asked to improve the book.
    """
    registry = registry or Registry()
    recipe = Recipe.checked(registry, domain, learner, options, selector)
    revision = Revision.checked(registry, learner, phrases, assistant)
    named = {k: v for k, v in (("text", text), ("events", events)) if v is not None}
    source, _ = open_source(registry, domain, data, {**(domain_options or {}), **named}, encoding)
    reader = registry.domain(domain)
    gold = reader.gold(source) if recipe.needs_gold(registry) else Gold()
    dataset, context = reader.read(source), Context(registry, seed, progress)
    return revision.apply(*recipe.fit(dataset, gold, context), dataset, context)
