"""Properties of the phrasebook, on tables written by random hidden books and on the cases."""

import random
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from attrs import evolve

import nlgkit
from nlgkit.check import copy_check

TABLES = Path(__file__).parent / "cases" / "tables"
# In the last two, one of a few ties has a one-off word.
SEEDS = [*range(30), 90, 96]
EXAMPLES, NEW_ROWS = 40, 30

SYLLABLES = ["ba", "ko", "mi", "ru", "sel", "tan", "vo", "zi", "len", "dor"]
# Column -> its values, and the ways to say one.
COPIED = {
    "town": (
        ["Ely", "Bath", "York", "Leeds", "Derby", "Truro", "Wells"],
        ["is based in {}", "trades from {}", "has its office in {}"],
    ),
    "goods": (
        ["tea", "wool", "paper", "timber", "cheese", "glass"],
        ["sells {}", "deals in {}", "supplies {} to shops"],
    ),
    # Small numbers, so that two columns often hold the same one.
    "vans": (range(2, 8), ["runs {} vans", "owns {} vans", "keeps {} vans on the road"]),
    "staff": (range(2, 10), ["employs {} people", "has {} workers", "pays a staff of {}"]),
    "rent": (range(900, 9000), ["pays £{:,} in rent", "rents its yard for £{:,}"]),
    "fee": ([n / 4 for n in range(8, 200)], ["charges £{:.2f}", "asks a fee of £{:.2f}"]),
}
# Column -> its codes, and their meanings. Which code has which meaning is drawn.
CODED = {
    "status": (["K1", "K2", "K3"], ["is open daily", "is closed for repairs", "is up for sale"]),
    "post": (["yes", "no"], ["delivers by post", "accepts collection only"]),
    "tier": (["T_A", "T_B"], ["holds a gold licence", "awaits its permit"]),
}
# Two compared columns -> the ways to say that the first is larger, smaller or equal.
COMPARED = {
    ("orders", "orders_before"): (
        ["saw orders rise from {1} to {0}", "took {0} orders, up from {1}"],
        ["saw orders fall from {1} to {0}", "took {0} orders, down from {1}"],
        ["saw orders stay at {0}", "took {0} orders, the same as before"],
    ),
    ("votes", "rival_votes"): (
        ["won the poll by {0} votes to {1}", "beat its rival {0}-{1}"],
        ["lost the poll by {1} votes to {0}", "trailed its rival {0}-{1}"],
        ["tied the poll at {0} votes each", "drew with its rival {0}-{1}"],
    ),
}
REMARKS = ["Customers love the place.", "It was founded in 1987.", "Ask for Mrs Pell."]
ASIDES = [", which surprised everyone", ", despite the floods", ", according to Hobb"]
ONE_OFFS = ["proudly", "famously", "reportedly", "still", "apparently", "somehow"]


class Fact(NamedTuple):
    columns: tuple[str, ...]
    draw: Callable  # rng -> the cells of these columns
    wordings: Callable  # those cells -> the predicates that are true of them
    empty: float = 0.0


def copied_fact(rng, column):
    values, patterns = COPIED[column]
    patterns = rng.sample(patterns, rng.randint(1, 2))
    return Fact(
        (column,), lambda rng: [rng.choice(values)], lambda v: [p.format(v) for p in patterns]
    )


def coded_fact(rng, column):
    codes, meanings = CODED[column]
    words = dict(zip(codes, rng.sample(meanings, len(meanings)), strict=True))
    return Fact((column,), lambda rng: [rng.choice(codes)], lambda code: [words[code]])


def compared_fact(rng, columns):
    styles = rng.sample(range(2), rng.randint(1, 2))
    top = rng.choice([9, 60])

    def draw(rng):
        pair = rng.sample(range(2, top), 2)
        return pair if rng.random() > 0.15 else [pair[0]] * 2

    def wordings(a, b):
        patterns = COMPARED[columns][0 if a > b else 1 if a < b else 2]
        return [patterns[style].format(a, b) for style in styles]

    return Fact(columns, draw, wordings)


class HiddenBook:
    """Says each fact once, in sentences such as "Bako sells tea and runs 3 vans. It ..."."""

    def __init__(self, seed):
        rng = random.Random(seed)
        facts = [copied_fact(rng, name) for name in rng.sample(list(COPIED), rng.randint(2, 4))]
        facts += [coded_fact(rng, name) for name in rng.sample(list(CODED), rng.randint(1, 2))]
        facts = [fact._replace(empty=rng.choice([0, 0, 0.25])) for fact in facts]
        self.pair = rng.choice(list(COMPARED))
        self.facts = [*facts, compared_fact(rng, self.pair)]
        rng.shuffle(self.facts)
        self.joining = rng.choice([0, 0.3, 0.6])

    def row(self, rng):
        row = {"name": "".join(rng.choices(SYLLABLES, k=3)).title()}
        for fact in self.facts:
            cells = fact.draw(rng) if rng.random() >= fact.empty else [""] * len(fact.columns)
            row |= zip(fact.columns, cells, strict=True)
        return row

    def predicates(self, row):
        """For each fact that the row has, the ways to say it."""
        given = ((fact, [row[name] for name in fact.columns]) for fact in self.facts)
        return [fact.wordings(*cells) for fact, cells in given if "" not in cells]

    def table(self, rng, size):
        """Rows with texts, some of which have a remark, an aside or a word that no other has."""
        words, asides, rows = ONE_OFFS.copy(), ASIDES.copy(), []
        for _ in range(size):
            row = self.row(rng)
            said = [rng.choice(each) for each in self.predicates(row)]
            if words and rng.random() < 0.12:
                at = rng.randrange(len(said))
                said[at] = f"{words.pop()} {said[at]}"
            sentences = []
            while said:
                count = 1 + (rng.random() < self.joining)
                aside = asides.pop() if asides and rng.random() < 0.02 else ""
                subject = "It" if sentences else row["name"]
                sentences.append(f"{subject} {' and '.join(said[:count])}{aside}.")
                said = said[count:]
            if rng.random() < 0.2:
                sentences.append(rng.choice(REMARKS))
            rows.append(row | {"text": " ".join(sentences)})
        return rows

    def allows(self, row, text):
        """Any order and grouping will do: those are the learner's to choose."""
        for wordings in self.predicates(row):
            text, count = re.subn(rf"\b(?:{'|'.join(map(re.escape, wordings))})\b", "P", text)
            if count != 1:
                return False
        name, rest = row["name"], r" P(?:(?:, P)*,? and P)?\."
        return bool(re.fullmatch(rf"{name}{rest}(?: (?:It|{name}){rest})*", text))


@cache
def hidden(seed):
    """A hidden book, its table, the model of that table, and new rows."""
    book, rng = HiddenBook(seed), random.Random(f"rows {seed}")
    table = book.table(rng, EXAMPLES)
    return book, table, nlgkit.train(table, text="text"), [book.row(rng) for _ in range(NEW_ROWS)]


@cache
def case(name):
    path = TABLES / name / "train.csv"
    return nlgkit.read(path, options={"text": "text"}).examples, nlgkit.train(path, text="text")


def texts(model, row, n=1):
    """No texts where the row is refused."""
    try:
        return model.variants(row, n)
    except nlgkit.CannotSayError:
        return []


hidden_books = pytest.mark.parametrize("seed", SEEDS)
cases = pytest.mark.parametrize("name", sorted(path.name for path in TABLES.iterdir()))


@hidden_books
def test_a_hidden_book_allows_its_own_clean_texts_and_no_others(seed):
    book, rng = HiddenBook(seed), random.Random(seed)
    for row in book.table(rng, EXAMPLES):
        text = row["text"]
        assert book.allows(row, text) != any(each in text for each in REMARKS + ASIDES + ONE_OFFS)
        assert not book.allows(row | {book.pair[0]: 99}, text)


@hidden_books
def test_every_text_is_one_that_the_hidden_book_allows(seed):
    book, _, model, rows = hidden(seed)
    assert not [(row, t) for row in rows for t in texts(model, row) if not book.allows(row, t)]


@hidden_books
def test_so_is_every_variant(seed):
    book, _, model, rows = hidden(seed)
    variants = ((row, text) for row in rows[:10] for text in texts(model, row, 5)[1:])
    assert not [(row, text) for row, text in variants if not book.allows(row, text)]


@hidden_books
def test_most_rows_of_a_hidden_book_get_a_text(seed):
    _, _, model, rows = hidden(seed)
    assert sum(bool(texts(model, row)) for row in rows) >= 0.8 * len(rows)


@pytest.mark.parametrize("ties", [0, 2])
@pytest.mark.parametrize("seed", range(8))
def test_a_tie_is_no_win_or_loss_however_few_the_examples_have(seed, ties):
    book, rng = HiddenBook(seed), random.Random(seed)
    if seed % 2:
        book.facts = [fact for fact in book.facts if fact.columns == book.pair]
    first, second = book.pair
    rows = book.table(rng, 100)
    table = [row for row in rows if row[first] != row[second]][:20]
    table += [row for row in rows if row[first] == row[second]][:ties]
    model = nlgkit.train(table, text="text")
    tied = [book.row(rng) | {first: number, second: number} for number in range(3, 8)]
    assert not [(row, t) for row in tied for t in texts(model, row, 3) if not book.allows(row, t)]


@pytest.mark.parametrize("ties", [0, 1])
@pytest.mark.parametrize("seed", range(4))
def test_a_pair_is_compared_though_one_column_happens_to_tell_the_winner(seed, ties):
    book, rng = HiddenBook(seed), random.Random(seed)
    book.facts = [fact for fact in book.facts if fact.columns == book.pair]
    first, second = book.pair
    rows = book.table(rng, 200)
    middle = sorted(row[first] for row in rows)[100]
    table = [row for row in rows if (row[first] - row[second]) * (row[first] - middle) > 0][:12]
    table += [row for row in rows if row[first] == row[second]][:ties]
    model = nlgkit.train(table, text="text")
    assert not [t for row in rows[:60] for t in texts(model, row) if not book.allows(row, t)]


def test_one_high_tie_does_not_turn_a_comparison_into_a_threshold():
    rows = [
        ("Ash", 9, 3, "Ash won the poll by 9 votes to 3."),
        ("Bel", 4, 8, "Bel lost the poll by 8 votes to 4."),
        ("Cor", 17, 12, "Cor won the poll by 17 votes to 12."),
        ("Dun", 2, 6, "Dun lost the poll by 6 votes to 2."),
        ("Moss", 21, 21, "Moss tied the poll at 21 votes each."),
    ]
    table = [dict(zip(("name", "a", "b", "text"), row, strict=True)) for row in rows]
    model = nlgkit.train(table, text="text")
    for a, b, verb in [(4, 4, "tied"), (10, 10, "tied"), (10, 12, "lost"), (4, 3, "won")]:
        for text in texts(model, {"name": "Zed", "a": a, "b": b}, 3):
            assert verb in text


@hidden_books
def test_changing_one_cell_changes_the_text(seed):
    _, _, model, rows = hidden(seed)
    for row, other in zip(rows[:10], rows[10:], strict=False):
        for column in row:
            if other[column] != row[column] and (text := texts(model, row)):
                assert texts(model, row | {column: other[column]}) != text, column


@cases
def test_changing_a_cell_that_the_examples_copy_changes_the_text(name):
    examples, model = case(name)
    lacks, rng = copy_check(examples), random.Random(0)
    for example in examples:
        (record,), (other,) = example.records, rng.choice(examples).records
        owed, text = lacks("", [record]), texts(model, record)
        for at, field in enumerate(record.fields):
            value = other.get(field.name)
            if text and f"row.{field.name}" in owed and value not in (None, field.value):
                fields = (*record.fields[:at], evolve(field, value=value), *record.fields[at + 1 :])
                assert texts(model, evolve(record, fields=fields)) != text, field.name


@hidden_books
def test_swapping_a_pair_swaps_the_wording(seed):
    book, _, model, rows = hidden(seed)
    (pair,) = (fact for fact in book.facts if fact.columns == book.pair)
    for row in rows:
        a, b = (row[name] for name in book.pair)
        for text in texts(model, row | dict(zip(book.pair, (b, a), strict=True))):
            assert any(each in text for each in pair.wordings(b, a)), (b, a, text)
            assert a == b or not any(each in text for each in pair.wordings(a, b)), (b, a, text)


@hidden_books
def test_a_replayed_row_says_what_its_own_text_said(seed):
    book, table, model, _ = hidden(seed)
    for row in table:
        for text in texts(model, row):
            assert book.allows(row, text), (row["text"], text)


# In each group, a text that has words of only one pattern contradicts a text with only another's.
OPPOSITES = {
    "earnings": [
        (r"revenue (rose|grew|climbed|jumped)", r"revenue (fell|dropped|slipped|declined)"),
        (r"raised", r"lowered|\bcut\b", r"maintained|reaffirmed"),
    ],
    "flats-de": [(r"hat einen Balkon|Balkon und", r"(keinen|ohne) Balkon|Balkon (gibt es )?nicht")],
    "football": [(r"\b(beat|won|win|thrashed|edged|lost|defeat)\b", r"\b(drew|draw)\b")],
    "hotels-fr": [(r"bienvenus|(sont|animaux) acceptés", r"(pas|non) (admis|acceptés)")],
    "orders": [(r"cancelled", r"been delivered|was delivered|has arrived", r"delayed")],
    "trains": [(r"cancelled", r"on time", r"delayed|\blate\b")],
}


@cases
def test_a_replayed_row_does_not_contradict_its_own_text(name):
    examples, model = case(name)
    for example in examples:
        for text in texts(model, example.records):
            for group in OPPOSITES.get(name, ()):
                ours, theirs = (
                    {each for each in group if re.search(each, own, re.I)}
                    for own in (text, example.text)
                )
                assert not (ours and theirs) or ours & theirs, (example.text, text)
            # A number between the same two words is the same number, but for rounding.
            ours, theirs = figures(text), figures(example.text)
            for place in ours.keys() & theirs.keys():
                assert abs(ours[place] - theirs[place]) <= 0.5, (example.text, text)


def figures(text):
    """The numbers whose surroundings come once: "rose 5% to" -> {("rose ", "% to"): 5}."""
    found = re.findall(r"([^\W\d]+ [$£]?)(\d+(?:\.\d\d?)?)(?=(%? [^\W\d]+))", text)
    places = [(before, after) for before, _, after in found]
    return {(b, a): float(number) for b, number, a in found if places.count((b, a)) == 1}
