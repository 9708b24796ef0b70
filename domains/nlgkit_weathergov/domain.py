"""The forecasts of Liang, Jordan & Klein (2009), with the split of Angeli et al. (2010)."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import evolve

from nlgkit import Fold, InputError, Published, RemoteFile, Rescoring, Scope, Source
from nlgkit.files import read_lines
from nlgkit_record_format.domain import JAVA_BLEU_NOTE, RecordDomain
from nlgkit_record_format.reader import CorpusEntry, RecordReader, find_triples
from nlgkit_weathergov.close_numbers import adopt_close_numbers
from nlgkit_weathergov.glossary import Forecasting

_RELEASE = "https://cs.stanford.edu/~pliang/data/weather-data.zip"
_RECORDS_EACH = 36
_REBUILT = "Ours is measured on a rebuilt copy of the corpus, so it is not strictly comparable."


class WeatherGov(RecordDomain):
    scope = Scope.SOME
    citation = (
        "Liang, Jordan & Klein (2009), Learning Semantic Correspondences with Less Supervision"
    )
    licence = "None stated"
    key = (
        "A time is a span of hours: 6-21 is the day, and 17-30 the night until 6 am. Temperatures "
        "are in °F, wind in mph, and sky cover and precipitation in percent. SChc is a slight "
        "chance, Chc a chance, Lkly likely and Def definite. A forecast need not say everything."
    )
    glossary = Forecasting()
    sample = Path(__file__).parent / "sample"
    downloads = (RemoteFile("weather-data.zip", _RELEASE, None),)
    published = (
        Published("Konstas & Lapata 2012, 1-best", {"bleu": 8.64}, JAVA_BLEU_NOTE),
        Published("Konstas & Lapata 2012, k-best", {"bleu": 33.70}, JAVA_BLEU_NOTE),
        Published("Angeli et al. 2010, by Konstas & Lapata", {"bleu": 38.40}, JAVA_BLEU_NOTE),
        Published("Angeli et al. 2010", {"selection_f1": 65.4}, _REBUILT),
        Published("Liang et al. 2009", {"alignment_f1": 75.0}, _REBUILT),
        Published("Mei et al. 2016", {"bleu": 61.01, "selection_f1": 73.2}, _REBUILT),
    )
    # The release's sorted paths are cut into train, dev and test at these places.
    cuts = (25_000, 26_000, 29_528)

    def part(self, source: Source, name: str) -> list[CorpusEntry] | None:
        if (entries := super().part(source, name)) is not None or not source.path.is_dir():
            return entries
        if self._file(source.path, "train"):
            return None
        triples = find_triples(source.path)
        dev, test, end = self.cuts
        if len(triples) != end:
            return None
        chosen = {"train": triples[:dev], "dev": triples[dev:test], "test": triples[test:]}[name]
        reader = RecordReader()
        return [reader.triple(file, each, source.encoding) for each, file in chosen]

    def folds(self, source: Source) -> Sequence[Fold]:
        """The rebuilt copy lists the gold records of its dev and test sets in a file apart."""
        (fold,) = super().folds(source)
        if not (listing := source.path / "selected-records.tsv").is_file():
            return [fold]
        rows = (line.partition("\t") for line in read_lines(listing, source.encoding))
        selected = {name: frozenset(ids.split()) for name, _, ids in rows}
        items = (evolve(each, selected=selected.get(each.id, each.selected)) for each in fold.items)
        return [evolve(fold, items=tuple(items))]

    def rescorings(self, fold: Fold, texts: Sequence[str]) -> Iterable[Rescoring]:
        references = [item.references for item in fold.items]
        pairs = zip(texts, references, strict=True)
        adjusted = [adopt_close_numbers(text, own[0]) for text, own in pairs]
        return [Rescoring("bleu_close", "bleu", adjusted, references)]

    def check_corpus(self, folder: Path) -> None:
        triples = find_triples(folder)
        if len(triples) != self.cuts[-1]:
            raise InputError(
                f"The download holds {len(triples):,} forecasts, and the corpus has "
                f"{self.cuts[-1]:,}. Pass your own copy with --data."
            )
        reader = RecordReader()
        for name, file in triples:
            example = reader.triple(file, name).example
            if len(example.records) != _RECORDS_EACH or not example.text:
                raise InputError(
                    f"Forecast {name} of the download lacks its text or its {_RECORDS_EACH} "
                    "records. Pass your own copy with --data."
                )
