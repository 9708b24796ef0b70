import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from nlgkit import Field, InputError, Number, Record, String
from nlgkit_record_format.reader import RecordReader, attach_punctuation, blocks, read_entries

TEXT = "Fog at first , then sun .\nRisk 40 % .\n"
RECORDS = (
    ".id:0\t.type:sky\t.date:today\t@cover:0-25\t@mode:--\t#risk:40\n"
    ".id:7\t.type:place\t$name:Long Melford\t:code:a:b\n"
)
ALIGNMENT = "0 0 7\n1 -1\n"
WHOLE = f"Example_x/1\n{TEXT}{RECORDS}{ALIGNMENT}"


def read(tmp_path, content):
    (tmp_path / "data.txt").write_bytes(content.encode())
    return read_entries(tmp_path / "data.txt")


def test_an_example(tmp_path):
    (entry,) = read(tmp_path, WHOLE)
    assert (entry.example.id, entry.example.text) == ("x/1", "Fog at first, then sun.\nRisk 40%.")
    assert entry.example.records == (
        Record("sky", (Field("cover", "0-25"), Field("risk", Number(40, "40")))),
        Record("place", (Field("name", String("Long Melford")), Field("code", String("a:b")))),
    )
    assert [record.id for record in entry.example.records] == ["0", "7"]
    assert entry.alignment == {(0, "0"), (0, "7")}


def test_the_three_layouts_agree(tmp_path):
    (tmp_path / "data.gz").write_bytes(gzip.compress(WHOLE.encode()))
    (tmp_path / "tree" / "x").mkdir(parents=True)
    for suffix, content in {"text": TEXT, "events": RECORDS, "align": ALIGNMENT}.items():
        (tmp_path / "tree" / "x" / f"1.{suffix}").write_text(content)
    assert read_entries(tmp_path / "tree") == read_entries(tmp_path / "data.gz")
    assert read_entries(tmp_path / "tree") == read(tmp_path, WHOLE)


def test_a_file_saved_on_windows_with_blank_lines_reads_the_same(tmp_path):
    assert read(tmp_path, "\ufeff\r\n" + WHOLE.replace("\n", " \r\n\r\n")) == read(tmp_path, WHOLE)


def test_equal_lines_share_their_objects_and_equal_names_are_told_apart(tmp_path):
    one, other = (entry.example for entry in read(tmp_path, WHOLE * 2))
    assert one.records[0] is other.records[0]
    assert one.id != other.id


def test_a_text_line_of_digits_is_no_alignment(tmp_path):
    (entry,) = read(tmp_path, f"Example_1\n10 20\n{RECORDS}")
    assert (entry.example.text, entry.alignment) == ("10 20", None)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("only text", "line 2: example 1 has no record line"),
        (".id:0\t.type:a\t#n:many", "line 2: #n must be a number"),
        (".id:0\t.type:a\tspeed=3", "line 2: 'speed=3' is not a field"),
        (".id:0 .type:a @b:c", "line 2: expected a record, with `.type:` and tabs"),
        (".id:0\t.type:a\n.id:0\t.type:b", "line 3: a second record has the id 0"),
        (".id:0\t.type:a\nlate text", "line 3: expected an alignment"),
    ],
)
def test_a_mistake_names_the_file_and_the_line(tmp_path, lines, message):
    with pytest.raises(InputError, match=f"data.txt: {message}"):
        read(tmp_path, f"Example_1\n{lines}\n")


_BITS = [
    ".id:",
    ".type:",
    "Example_",
    "\t",
    "\n",
    "\n",
    "#n:",
    "@",
    "$s:",
    ":",
    "--",
    "-1",
    "7",
    " ",
]


@given(st.lists(st.sampled_from(_BITS) | st.text(max_size=2), max_size=30))
def test_any_input_gives_examples_or_an_input_error(parts):
    with suppress(InputError):
        for block in blocks("".join(parts).split("\n")):
            assert RecordReader().entry(block).example.records


@given(st.lists(st.sampled_from(["low", "44", "0.5", "st.", "-3", *",.;:!?%"]), max_size=8))
def test_attaching_punctuation_changes_no_13a_token(tokens):
    line = " ".join(tokens)
    assert Tokenizer13a()(attach_punctuation(line)) == Tokenizer13a()(line)


def test_no_13a_token_of_the_corpora_changes(corpus):
    tokenise = Tokenizer13a()
    with gzip.open(corpus("weathergov") / "test.txt.gz", "rt") as file:
        lines = {*file, *(corpus("atis") / "atis-test.txt").read_text().splitlines()}
    texts = [line.strip() for line in lines if not line.startswith(".id:")]
    assert [tokenise(attach_punctuation(each)) for each in texts] == [*map(tokenise, texts)]


def test_a_real_triple_of_the_original_layout(corpus):
    (entry,) = read_entries(corpus("weathergov") / "original-layout")
    assert (len(entry.example.records), len(entry.alignment)) == (9, 5)
