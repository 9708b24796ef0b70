"""Conformance checks for plugin authors. Call them from your tests, with any test runner.

Each takes the name that the part is registered under, and raises `ConformanceError` at the first
promise of its interface that the part breaks.

- A domain: reading is repeatable, ids are distinct and `details` is JSON. Records pass through
  `records`, `show` and the grammar. No test item is a training example. Bad input causes no crash.
- A learner: it learns or gives a reason. Variants are distinct and spans are valid. Strange inputs
  get a text or a clear refusal. Answers are the same in any order, after training again, after
  saving and loading, after pickling, and across threads.
- A metric: rows have one shape. Scores are finite for empty texts, do not depend on order, and tell
  perfect texts from poor ones.
- A language: word lists are in lower case, strange phrases cause no crash, and `join` redoes what
  `unjoin` undid.
"""

from __future__ import annotations

import io
import json
import math
import pickle
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, cast, get_args

from attrs import evolve

from nlgkit.data.dataset import Dataset, Fold, Gold, Scope
from nlgkit.errors import CannotSayError, InputError, NlgkitError
from nlgkit.interfaces.domain import Domain, Source
from nlgkit.interfaces.language import Language, NounClass, Sense, Tag
from nlgkit.interfaces.learner import Context, Generation, Realiser, Training
from nlgkit.interfaces.registry import Registry
from nlgkit.models.model import Model, load
from nlgkit.models.training import Recipe, open_source
from nlgkit.records import Field, Number, Record, String, leaves

_VARIANTS = 3
_STRANGE_TEXTS = ("", "?", "zqx vlorp 42", "的 😀 <b>")
_WORD_LISTS = (
    "articles", "prepositions", "conjunctions", "pronouns", "negations", "auxiliaries",
    "pro_forms", "demonstratives", "amounts",
    "agreeing", "gendered", "abbreviations",
)  # fmt: skip

# What a model is asked: a text to parse, or records to speak of.
_Question: TypeAlias = str | tuple[Record, ...]


class ConformanceError(AssertionError):
    """A part breaks a promise of its interface."""


def check_domain(
    name: str,
    data: Any = None,
    *,
    options: Mapping[str, object] | None = None,
    registry: Registry | None = None,
) -> None:
    """Check a domain on `data`, or else on its sample."""
    registry = registry or Registry()
    domain, source = registry.domain(name), _source(registry, name, data, options)
    with _checking(f"Domain {name}"), tempfile.TemporaryDirectory() as scratch:
        with _promise("it reads its data, the same way each time"):
            dataset = domain.read(source)
            _require(dataset == domain.read(source))
        _check_dataset(dataset)
        with _promise("it can be pickled, for worker processes"):
            pickle.loads(pickle.dumps((domain, dataset)))
        for example in dataset.examples[:50]:
            if example.records:
                _check_input(domain, dataset, example.records)
        with _promise("its protocol has a fold"):
            _require(folds := domain.folds(source))
        for fold in folds:
            _check_fold(fold)
        _check_refusals(domain, source, dataset, Path(scratch))


def check_learner(
    name: str,
    domain: str,
    data: Any = None,
    *,
    options: Mapping[str, object] | None = None,
    domain_options: Mapping[str, object] | None = None,
    examples: int = 100,
    registry: Registry | None = None,
) -> str | None:
    """Check a learner on the first `examples` of `data`, or else of the domain's sample.

    Returns the learner's reason if it refuses this data, and None if it learned from it.
    """
    registry = registry or Registry()
    recipe = Recipe.checked(registry, domain, name, options)
    reader, source = registry.domain(domain), _source(registry, domain, data, domain_options)
    whole = reader.read(source)
    dataset = evolve(whole, examples=whole.examples[:examples])
    gold = reader.gold(source) if recipe.needs_gold(registry) else Gold()
    with _checking(f"Learner {name}, on {domain} data,"):
        with _promise("`refusal` gives a reason in words, or None"):
            reason = registry.learner(name).refusal(dataset)
            _require(reason is None or reason.strip(), f"It gave {reason!r}.")
        if reason:
            return reason
        with _promise("it learns from data that it does not refuse"):
            model, training = recipe.fit(dataset, gold, Context(registry))
            again, _ = recipe.fit(dataset, gold, Context(registry))
        _check_training(model, training, dataset)
        _check_model(model, again, _questions(model, whole), registry)
    return None


def check_metric(name: str, *, registry: Registry | None = None) -> None:
    """Check a metric on a few texts: good, bad, empty, and with uneven numbers of references."""
    metric = (registry or Registry()).metric(name)
    references = [
        ["The ferry leaves at nine from the north pier."],
        ["A red kite flew over the old mill.", "Over the mill flew a red kite."],
        ["Soup of the day is leek and potato."],
    ]
    mixed = ["The ferry leaves at ten from the north pier.", "", "Soup is leek"]
    with _checking(f"Metric {name}"):
        with _promise("it gives one row for each hypothesis, all of one length"):
            rows = metric.statistics(mixed, references)
            _require(len(rows) == len(mixed) and len({len(row) for row in rows}) == 1)
        with _promise("its score is finite, even for empty and very short texts"):
            for texts in (mixed, ["", "", ""], ["a", "的", "?"]):
                _require(math.isfinite(metric.score(texts, references)), f"Texts: {texts}")
        score = metric.score(mixed, references)
        with _promise("the same texts get the same score, in any order"):
            _require(math.isclose(score, metric.score(mixed[::-1], references[::-1])))
        with _promise("it tells perfect texts from poor ones"):
            _require(score != metric.score([own[0] for own in references], references))
        with _promise("it can be pickled, for worker processes"):
            _require(pickle.loads(pickle.dumps(metric)).score(mixed, references) == score)
        with _promise("`settings` is a string"):
            _require(isinstance(metric.settings(references), str))


def check_language(
    code: str, examples: Sequence[tuple[str, str]] = (), *, registry: Registry | None = None
) -> None:
    """Check a language. Each example is a correct text and a value in it: ("an egg", "egg")."""
    language = (registry or Registry()).language(code)
    with _checking(f"Language {code}"):
        with _promise("its `code` is the one that it is registered under, and CLDR knows it"):
            _require(language.code.lower() == code.lower().replace("-", "_") and language.locale)
        with _promise("its lists hold single words in lower case, with ' for an apostrophe"):
            for name in _WORD_LISTS:
                for word in getattr(language, name):
                    _require([word] == word.lower().replace("’", "'").split(), f"See {word!r}.")
        texts = [*_STRANGE_TEXTS, " ", "-", "'", *sorted(language.function_words)]
        for text in texts:
            _check_phrase(language, text)
        _check_words(language, texts)
        with _promise("an ordinal is a string, or None"):
            _require(all(isinstance(language.ordinal(n), str | None) for n in (0, 1, 2, 21, 1000)))
        for text, value in examples:
            _check_joining(language, text, value)
        with _promise("it can be pickled, for worker processes"):
            copy = pickle.loads(pickle.dumps(language))
            _require((copy.code, copy.function_words) == (language.code, language.function_words))


def _check_phrase(language: Language, text: str) -> None:
    with _promise("`join` gives two strings for any two, and `unjoin` one"):
        for other in _STRANGE_TEXTS:
            for pair in (language.join(f"{text} ", other), language.join(other, text)):
                _require([type(each) for each in pair] == [str, str], f"It gave {pair!r}.")
            _require(isinstance(language.unjoin(f"{text} {other}", [text, other]), str))
    with _promise("any phrase gets a `NounClass`, and an article and a plural or None"):
        _require(language.noun_class(text) in get_args(NounClass), f"See {text!r}.")
        for answer in (language.article(text), language.plural(text), language.singular(text)):
            _require(isinstance(answer, str | None), f"See {text!r}.")
    with _promise("`inflect` keeps a word for its own class, or gives None"):
        for own in language.noun_classes:
            for tag in ("determiner", "adjective", "pronoun", "verb"):
                form = language.inflect([text], [tag], 0, own, own)
                _require(form in (None, text.lower().replace("’", "'")), f"See {text!r}.")


def _check_words(language: Language, words: Sequence[str]) -> None:
    with _promise("`tag` gives one `Tag` for each token"):
        for sentence in ([], words, *([word] for word in words)):
            tags = language.tag(sentence, [""] * len(sentence))
            _require(len(tags) == len(sentence) and set(tags) <= set(get_args(Tag)))
    with _promise("`tag` keeps the tags that are preset"):
        for tag in get_args(Tag)[1:]:
            _require(language.tag(words, [tag] * len(words)) == [tag] * len(words), f"See {tag!r}.")
    with _promise("any word gets a stem and a `Sense`"):
        for word in words:
            _require(isinstance(language.stem(word), str), f"See {word!r}.")
            _require(language.sense(word) in get_args(Sense), f"See {word!r}.")


def _check_joining(language: Language, text: str, value: str) -> None:
    with _promise("after `unjoin`, the value stands in the text"):
        base = language.unjoin(text, [value])
        _require((start := base.lower().find(value.lower())) >= 0, f"See {value!r} in {base!r}.")
    with _promise("`join` redoes what `unjoin` undid"):
        end = start + len(value)
        so_far = "".join(language.join(base[:start], base[start:end]))
        joined = "".join(language.join(so_far, base[end:]))
        _require(joined == text, f"{text!r} came back as {joined!r}.")


def _source(
    registry: Registry, domain: str, data: Any, options: Mapping[str, object] | None
) -> Source:
    if data is None and (data := registry.domain(domain).sample) is None:
        raise InputError(f"Domain {domain} has no sample. Pass the data to check it on.")
    return open_source(registry, domain, data, options)[0]


def _check_dataset(dataset: Dataset) -> None:
    with _promise("its dataset has examples, each with a text and an id of its own"):
        _require(dataset.examples and all(each.text.strip() for each in dataset.examples))
        _require_distinct([each.id for each in dataset.examples])
    with _promise("ids tell apart the records of an example, and the events of a stream"):
        for records in (*(each.records for each in dataset.examples), dataset.events):
            _require_distinct([each.id for each in records])
    with _promise("`Schema.details` is JSON, for the model file"):
        _require(json.loads(json.dumps(dataset.schema.details)) == dataset.schema.details)


def _check_input(domain: Domain, dataset: Dataset, records: tuple[Record, ...]) -> None:
    with _promise("`records` takes the records that `read` gave"):
        _require(domain.records(records, dataset.schema) == records)
    with _promise("`show` writes records on one line"):
        _require(len(domain.show(records, dataset.schema).splitlines()) == 1)
    if grammar := dataset.schema.grammar:
        with _promise("its records belong to its grammar"):
            _require(all(grammar.parse(grammar.format(each)) == each for each in records))


def _check_fold(fold: Fold) -> None:
    with _promise("each test item has an id of its own, records and references"):
        _require_distinct([each.id for each in fold.items])
        for item in fold.items:
            _require(item.records and isinstance(item.references, tuple), f"See item {item.id}.")
            _require(item.references and all(map(str.strip, item.references)), f"See {item.id}.")
    with _promise("no test item is also a training example"):
        seen = {(each.id, each.records) for each in fold.train.examples}
        for item in fold.items:
            _require((item.id, item.records) not in seen, f"See {item.id} in fold {fold.name}.")


def _check_refusals(domain: Domain, source: Source, dataset: Dataset, scratch: Path) -> None:
    (scratch / "binary").write_bytes(bytes(range(256)))
    (scratch / "nonsense").write_text('((\t"zqx" | [,\n<: 1 |\n')
    for path in (scratch / "missing", scratch / "binary", scratch / "nonsense"):
        with _promise(f"a {path.name} file is met with an InputError, not a crash"):
            with suppress(NlgkitError):
                domain.read(evolve(source, path=path, rows=None))
            with suppress(NlgkitError):
                list(domain.read_inputs(path, dataset.schema))
    with _promise("a wrong input is met with an InputError, not a crash"):
        rows: tuple[object, ...] = (None, 7, "", "((", [], [[]], {}, {"zqx": {"?": None}})
        for row in rows:
            with suppress(NlgkitError):
                domain.records(row, dataset.schema)


def _check_training(model: Model, training: Training, dataset: Dataset) -> None:
    with _promise("it can generate, parse or match"):
        _require({"generate", "parse"} & set(model.abilities) or training.matching)
    with _promise("its matching and alignments name the dataset's examples"):
        named = {*(training.matching or ()), *(training.alignments or ())}
        _require(named <= {each.id for each in dataset.examples})
    with _promise("its reports are tables of strings"):
        for section in (*training.report, *model.describe()):
            for row in section.rows:
                _require(len(row) == len(section.columns), f"See {section.title!r}.")
                _require(all(isinstance(cell, str) for cell in row), f"See {section.title!r}.")


def _questions(model: Model, dataset: Dataset) -> list[_Question]:
    """Inputs and texts from all over the dataset, and some like nothing that is in it."""
    usable = [each for each in dataset.examples if each.records]
    chosen = usable[:: math.ceil(len(usable) / 6)]
    questions: list[_Question] = []
    if "generate" in model.abilities:
        most = 1 if dataset.schema.scope is Scope.ONE else None
        questions += [each.records[:most] for each in chosen]
        first, *rest = chosen[0].records[:most]
        questions += [(evolve(first, fields=fields), *rest) for fields in _strange_fields(first)]
        questions.append((Record("zqx"),))
    if "parse" in model.abilities:
        questions += [*(each.text for each in chosen), *_STRANGE_TEXTS]
    return questions


def _strange_fields(record: Record) -> Iterator[tuple[Field, ...]]:
    yield ()
    yield (*record.fields, Field("zqx", "vlorp"))
    for value in ("vlorp", String("Zqx Vlorp"), Number.of(-98765.5), ("a", "b"), None):
        yield tuple(Field(each.name, value) for each in record.fields)


def _answer(model: Model, question: _Question) -> object:
    if isinstance(question, str):
        with _promise("any text parses to a tuple of records, which may be empty"):
            parse = model.parse(question)
            _require(isinstance(parse, tuple) and all(isinstance(r, Record) for r in parse))
        return parse
    with _promise("any input gets a text, or a CannotSayError with the reason"):
        try:
            # `Model.realise` would hide a surplus of variants.
            generations = cast(Realiser, model.engine).realise(question, _VARIANTS)
        except (CannotSayError, InputError) as error:
            _require(str(error).strip())
            return str(error)
        _require(generations and all(each.text.strip() for each in generations))
    with _promise("its variants are distinct, and no more than were asked for"):
        _require_distinct([each.text for each in generations])
        _require(len(generations) <= _VARIANTS, f"{_VARIANTS} were asked for.")
    for generation in generations:
        _check_spans(generation, question)
    return generations


def _check_spans(generation: Generation, records: Sequence[Record]) -> None:
    with _promise("each span lies in the text, and names a record and a field of the input"):
        for span in generation.spans:
            where = f"See {span} of {generation.text!r}."
            _require(0 <= span.start < span.end <= len(generation.text), where)
            _require(0 <= span.record < len(records), where)
            _require(span.field in (None, *(f.name for f in leaves(records[span.record]))), where)


def _check_model(
    model: Model, again: Model, questions: list[_Question], registry: Registry
) -> None:
    expected = [_answer(model, each) for each in questions]

    def agrees(other: Model) -> bool:
        return [_answer(other, each) for each in reversed(questions)] == expected[::-1]

    if "generate" in model.abilities:
        with _promise("it has a text for some of the dataset's inputs"):
            _require(any(isinstance(each, list) for each in expected))
    with _promise("an answer does not depend on what was asked before"):
        _require(agrees(model))
    with _promise("the same data and seed give the same model"):
        _require(agrees(again))
    with _promise("a saved and loaded model gives the same answers"):
        with tempfile.TemporaryDirectory() as scratch:
            model.save(path := Path(scratch) / "model.nlg")
            loaded, shared = load(path, registry=registry), load(path, registry=registry)
        _require(agrees(loaded))
    with _promise("a pickled model gives the same answers"):
        _require(agrees(pickle.loads(pickle.dumps(model))))
    with _promise("threads that share a model get the same answers"), ThreadPoolExecutor(4) as pool:
        _require(list(pool.map(partial(_answer, shared), questions)) == expected)


class _Unmet(Exception):
    """A requirement inside a promise does not hold."""


def _require(condition: object, detail: str = "") -> None:
    if not condition:
        raise _Unmet(detail)


def _require_distinct(values: Sequence[str]) -> None:
    seen = set()
    for value in values:
        _require(value not in seen, f"{value!r} occurs twice.")
        seen.add(value)


@contextmanager
def _promise(promise: str) -> Iterator[None]:
    """An unmet requirement or any exception in the block breaks this promise."""
    try:
        yield
    except ConformanceError:
        raise
    except _Unmet as unmet:
        raise ConformanceError(f"{promise}. {unmet}".strip()) from None
    except Exception as error:
        raise ConformanceError(f"{promise}. It raised {error!r}.") from error


@contextmanager
def _checking(part: str) -> Iterator[None]:
    """Names the part in any error, and listens for printing."""
    try:
        with redirect_stdout(io.StringIO()) as printed:
            yield
        with _promise("it prints nothing"):
            _require(not printed.getvalue(), f"It printed {printed.getvalue()[:80]!r}.")
    except ConformanceError as error:
        error.args = (f"{part} breaks a promise: {error}",)
        raise
