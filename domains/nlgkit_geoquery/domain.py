"""The GeoQuery domain, read from the folder `data/geo-funql` of the WASP 1.0 distribution.

- `corpus.xml` has the questions (`nl`) and MRs (`mrl lang="geo-funql"`). Nothing else in it is
  used.
- `mrl-grammar` is the grammar, and `entity-names` has the names of constants.
- `split-880/run-0/fold-N/test` lists a fold's test questions.

The bundled synthetic sample is in English and Spanish.
"""

from collections.abc import Sequence
from pathlib import Path

from attrs import evolve, frozen

from nlgkit import (
    Dataset,
    Domain,
    Example,
    Fold,
    Gold,
    Grammar,
    InputError,
    Item,
    Published,
    Schema,
    Scope,
    Source,
    option,
)
from nlgkit.errors import unknown
from nlgkit.files import located, read_lines, read_xml
from nlgkit.text import one_line
from nlgkit_geoquery.lexicon import read_lexicon

_BY_ANSWER = "Scored by the database's answer, which is more lenient than exact match"


@frozen
class Options:
    language: str = option("en", "The questions' language: en, es, ja or tr")
    without: tuple[str, ...] = option(
        (), "Folds whose test questions are left unread. The rest are inner folds, for tuning"
    )


class GeoQuery(Domain):
    options = Options
    citation = (
        "John M. Zelle and Raymond J. Mooney. Learning to Parse Database Queries Using Inductive "
        "Logic Programming. AAAI 1996. FunQL version: Kate, Wong and Mooney, AAAI 2005."
    )
    licence = "GPL-2.0"
    sample = Path(__file__).parent / "sample"
    published = (
        Published("WASP, English", {"parsing_f1": 80.5}, _BY_ANSWER),
        Published("KRISP, English", {"parsing_f1": 81.1}, _BY_ANSWER),
        Published("WASP⁻¹, English", {"bleu": 45.8}),
        Published("WASP⁻¹++, English", {"bleu": 53.7}),
    )

    def read(self, source: Source) -> Dataset:
        options = _options(source)
        grammar = Grammar.load(source.path / "mrl-grammar", source.encoding)
        examples = _read_examples(source.path / "corpus.xml", grammar, options.language)
        if options.without:
            folders = _fold_folders(source.path)
            for name in options.without:
                if name not in folders:
                    raise unknown("fold", name, folders)
                unread = _ids(folders[name] / "test")
                examples = [each for each in examples if each.id not in unread]
        lexicon = read_lexicon(source.path / "entity-names", grammar, source.encoding)
        return Dataset(Schema(Scope.ALL, grammar), tuple(examples), lexicon=lexicon)

    def folds(self, source: Source) -> Sequence[Fold]:
        dataset = self.read(source)
        folds = (_fold(dataset, folder) for folder in _fold_folders(source.path).values())
        if tested := [fold for fold in folds if fold.items and fold.train.examples]:
            return tested
        raise InputError(f"No fold of {source.path} has questions both to train and to test on.")


def _options(source: Source) -> Options:
    return source.options if isinstance(source.options, Options) else Options()


def _read_examples(path: Path, grammar: Grammar, language: str) -> list[Example]:
    root = read_xml(path)
    examples = []
    for element in root.iter("example"):
        texts = {each.get("lang"): each.text or "" for each in element.iter("nl")}
        if text := one_line(texts.get(language, "")):
            with located(f"{path}, example {element.get('id')}"):
                meaning = grammar.parse(element.findtext("mrl[@lang='geo-funql']", ""))
            examples.append(Example(element.get("id", "").strip(), text, (meaning,)))
    if not examples:
        raise unknown("language", language, {each.get("lang", "") for each in root.iter("nl")})
    return examples


def _fold_folders(corpus: Path) -> dict[str, Path]:
    """The folds of the split with the most questions, which is `split-880` in the release."""
    splits = sorted(corpus.glob("split-*"), key=lambda split: (len(split.name), split.name))
    if not splits:
        raise InputError(f"{corpus} has no folder of folds, such as split-880.")
    return {folder.name: folder for folder in sorted(splits[-1].glob("run-0/fold-*"))}


def _fold(dataset: Dataset, folder: Path) -> Fold:
    held = _ids(folder / "test")
    tested = [(i, each) for i, each in enumerate(dataset.examples) if each.id in held]
    rest = tuple(each for each in dataset.examples if each.id not in held)
    return Fold(
        folder.name,
        evolve(dataset, examples=rest),
        tuple(Item(each.id, each.records, (each.text,), position) for position, each in tested),
        Gold(parses=tuple(each for _, each in tested)),
    )


def _ids(path: Path) -> set[str]:
    return {line.strip() for line in read_lines(path)}
