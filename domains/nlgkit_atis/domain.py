"""Konstas & Lapata's records for the ATIS queries, with their split."""

from pathlib import Path

from nlgkit import Published, RemoteFile, Scope
from nlgkit_record_format.domain import JAVA_BLEU_NOTE, RecordDomain

_RELEASE = (
    "https://raw.githubusercontent.com/sinantie/Generator/"
    "18edec2286dffb5af049c87893185bd755abf637/datasets/atis/"
)
_TRAIN, _TEST = "atis5000.sents.full", "atis-test.txt"
_CHECKSUMS = {
    _TRAIN: "4d6f79d468f10ee2e0a9817adf56ae483d61070caa7ce0123db240ccd5d88405",
    _TEST: "ac30a6dd5b0a2afc9a851060ce5b803097d5b861fc9a3f05a080d61db6687470",
}


class Atis(RecordDomain):
    scope = Scope.ALL
    file_names = (("train", _TRAIN), ("test", _TEST))
    citation = (
        "Konstas & Lapata (2012), Unsupervised Concept-to-text Generation with Hypergraphs; "
        "queries from Zettlemoyer & Collins (2007)"
    )
    licence = "Distributed in a GPL-3.0 repository; the data states no licence of its own"
    key = (
        "A traveller's question. Under search, `what` is the thing asked for, and `typed` is "
        "lambda for a list, argmin or argmax for the least or most of `of`, and count for how many."
    )
    sample = Path(__file__).parent / "sample"
    downloads = tuple(RemoteFile(name, _RELEASE + name, sha) for name, sha in _CHECKSUMS.items())
    published = (
        Published("Konstas & Lapata 2012, 1-best", {"bleu": 11.85}, JAVA_BLEU_NOTE),
        Published("Konstas & Lapata 2012, k-best", {"bleu": 29.30}, JAVA_BLEU_NOTE),
        Published("Angeli et al. 2010, by Konstas & Lapata", {"bleu": 26.77}, JAVA_BLEU_NOTE),
    )
