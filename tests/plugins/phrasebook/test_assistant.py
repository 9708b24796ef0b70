import csv
import re
import shlex
import sys
import zipfile
from pathlib import Path

import pytest

import nlgkit
from nlgkit.models.assistant import Command
from nlgkit_phrasebook.assisting.rounds import assist
from nlgkit_phrasebook.assisting.vetting import Vetter
from nlgkit_phrasebook.book_file.reading import read_book
from nlgkit_phrasebook.expressions import _FUNCTIONS
from nlgkit_phrasebook.fingerprints import with_learned
from nlgkit_phrasebook.formats.filters import _FILTERS

NAMES = [
    "Ash",
    "Birch",
    "Cedar",
    "Elm",
    "Fir",
    "Hazel",
    "Larch",
    "Maple",
    "Oak",
    "Pine",
    "Rowan",
    "Yew",
    "Alder",
    "Beech",
    "Holly",
    "Lime",
]
WORDS = {"A": "Trade was brisk.", "B": "Trade was slow."}
DRAFT = f"""\
language en
column name: required string [values {" | ".join(NAMES)}]
column now: required number
column was: required number
column mood: required category [values A | B]
column kilos: optional number [format 0|after " kg"]
+ {{name}} rose to {{now}} from {{was}}. [if now > was] [first] [cost 1]
+ Trade was ((brisk [says mood = A]|slow [says mood = B])). [later] [cost 1]
"""
OPENER = "+ {name} ((rose [if now > was]|fell [if now < was])) to {now} from {was}. [first]"
MOOD = "+ Trade was ((brisk [says mood = A]|slow [says mood = B])). [later]"
FALLEN = {"name": "Teak", "now": 3, "was": 9, "mood": "A"}


def row(n):
    now, was, mood = 100 + 3 * n, 100 + 3 * n + (-1) ** n * (41 + n), "AB"[n // 2 % 2]
    text = f"{NAMES[n]} {'rose' if now > was else 'fell'} to {now} from {was}. {WORDS[mood]}"
    return {"name": NAMES[n], "now": now, "was": was, "mood": mood, "kilos": n + 2, "text": text}


ROWS = [row(n) for n in range(16)]


@pytest.fixture
def ask(written):
    """Has a script answer in turn. Gives the model, its report by title, and the prompts."""

    def ask(*answers, own=""):
        draft = written("\n".join([*with_learned(read_book(DRAFT.splitlines())), own]))
        examples = [nlgkit.Example("", each["text"], draft.records(each)) for each in ROWS]
        prompts = []

        def assistant(prompt):
            prompts.append(prompt)
            return answers[min(len(prompts), len(answers)) - 1]

        model, report = assist(draft, examples, assistant, nlgkit.Context())
        assert (model is draft) == ("did not improve" in report[0].rows[0][0])
        return model, [dict(each.rows) for each in report[1:]], prompts

    return ask


def test_a_whole_book_replaces_the_learned_sentences(ask):
    model, (doubts, rejected), (prompt, _) = ask(
        f"Here it is:\n```text\n{OPENER}\n{MOOD}\n```\nBye!"
    )
    assert model.generate(FALLEN) == "Teak fell to 3 from 9. Trade was brisk."
    assert "[cost" not in model.book() and not doubts and not rejected
    for part in ("## Syntax", ROWS[0]["text"], DRAFT.splitlines()[-1], "where now < was"):
        assert part in prompt


def test_a_few_lines_are_added_to_them_and_marked_if_no_example_confirms_them(ask):
    lines = [OPENER.replace("fell", "slid"), "+ Trade was halted. [says mood = C] [later]"]
    model, (doubts, _), _ = ask("\n".join(lines))
    assert model.generate(FALLEN) == "Teak slid to 3 from 9. Trade was brisk."
    assert list(doubts.values()) == ["no example that it fits has slid", "it fits no example"]
    assert model.book().count("## unconfirmed") == 2


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("+ {name} rose to {now} from {was}. [first]", "'rose' only where now > was"),
        ("+ {name} fell to {now} from {was}. [if now > was] [first]", "'fell' only where"),
        ("+ {name} went to {was} from {now}. [first]", "each other's places"),
        ("+ Trade was brisk. [says mood = B] [later]", "'brisk' only where mood = \"a\""),
        ("+ {name} went to {now} from {was} in 2019. [first]", "'2019' is fixed wording"),
        ("+ {name}, like Oak, went to {now} from {was}. [first]", "'Oak' is fixed wording"),
        ("let x = now * 7\n+ That is {x}. [later]", "No example gives the figure {x}"),
        ("+ It weighs {kilos} kg. [later]", "It repeats 'kg'"),
        ("+ {nam} went. [first]", "Did you mean 'name'"),
        ("+ {name} went. [if now > 1] [if now < 0]", "can never apply"),
        ("+ {name} is at {now}. [first]\ncolumn was: optional number", "must stay required"),
    ],
)
def test_a_fault_is_rejected_and_sent_back(ask, lines, cause):
    model, (_, rejected), prompts = ask(lines)
    assert cause in rejected[lines.splitlines()[-1]]
    assert cause in prompts[1].partition("## Its faults")[2]
    assert lines.splitlines()[-1] not in model.book()
    model, _, prompts = ask(lines, f"{OPENER}\n{MOOD}")
    assert len(prompts) == 2 and model.generate(FALLEN).startswith("Teak fell")


def test_it_reads_its_own_texts_once_and_may_correct_them(ask):
    clumsy = f"{OPENER}\n{MOOD.replace('was', 'were')}"
    model, _, prompts = ask(clumsy, f"{OPENER}\n{MOOD}")
    assert "Trade were brisk." in prompts[1]
    assert len(prompts) == 2 and model.generate(FALLEN).endswith("Trade was brisk.")
    model, _, prompts = ask(clumsy, "OK")
    assert len(prompts) == 2 and model.generate(FALLEN).endswith("Trade were brisk.")


def test_learned_lines_do_not_write_the_odd_row_that_its_book_refuses(ask):
    model, _, prompts = ask(f"{OPENER} [if now > 100]\n{MOOD}")
    assert "[cost" not in model.book() and "Examples refused: 1." in prompts[1]


def test_right_lines_that_few_examples_show_are_taken(written):
    """The examples say "led" only of the hosts, and "40 minutes" only at times."""
    book = "language en\ncolumn ours: required number\ncolumn theirs: required number\n"
    book += "+ Hosts led {ours}-{theirs}. [if ours > theirs]\n"
    book += "+ Guests led {theirs}-{ours}. [if ours < theirs]\n"
    model, examples = written(book + "+ It was {ours}-{theirs} after 40 minutes.\n"), []
    for n in range(10, 34):
        ours, theirs = (3 * n + 50, n) if n % 2 else (n, 3 * n + 50)
        text = f"Hosts led {ours}-{theirs}" if n % 2 else f"Guests were up {theirs}-{ours}"
        text += " after 40 minutes." if n % 5 == 0 else "."
        examples.append(nlgkit.Example("", text, model.records({"ours": ours, "theirs": theirs})))
    vetter = Vetter(model.engine, examples)
    assert [vetter.vet(each).fault for each in model.engine.book.templates] == [""] * 3


def vetted(written, book, rows):
    model = written("language en\n" + book)
    examples = [nlgkit.Example("", each.pop("text"), model.records(each)) for each in rows]
    return [*map(Vetter(model.engine, examples).vet, model.engine.book.templates)]


def test_a_tie_that_a_lines_own_condition_explains_is_no_fault(written):
    """Each free visit that says so happens to be by van, as nearly all free visits are."""
    book = "column fee: required number\ncolumn by: optional category\n"
    book += "+ It ((is free [says fee = 0]|costs {fee})).\n"
    rows = [{"fee": n, "by": "post", "text": f"It costs {n}."} for n in range(5, 25)]
    rows += [{"fee": 0, "by": "van", "text": "It is free."} for _ in range(8)]
    rows += [{"fee": 0, "by": "post", "text": "There is no charge."}]
    assert vetted(written, book, rows)[0].fault == ""


def test_a_word_of_another_code_may_stand_beside_the_right_one(written):
    book = "column aid: required category\n+ With ((help [says aid = A]|{} [says aid = B])).\n"
    for words, is_right in [("the vet's help", True), ("much help", False)]:
        rows = [{"aid": a, "text": t} for a, t in [("A", "With help."), ("B", "By a vet.")] * 8]
        assert is_right != bool(vetted(written, book.format(words), rows)[0].fault)


def test_wording_that_no_example_takes_is_marked_unless_it_is_plainly_false(written):
    book = "column left: required number\n+ Sold out. [says left = 0]\n"
    book += "+ ((Under 5 remain: [if left < 5]|We stock [else])) {left}.\n+ We stock {left}.\n"
    rows = [{"left": n, "text": f"We stock {n}."} for n in range(5, 25)]
    rows += [{"left": n, "text": f"Just {n} remain."} for n in (1, 2, 3, 4)]
    rows += [{"left": 0, "text": "Sold out."} for _ in range(12)]
    found = vetted(written, book, rows)
    assert not any(each.fault for each in found) and "'stock' only where" in found[2].doubt


def test_a_false_variant_is_rejected(ask):
    false = "+ {name} fell to {now} from {was}. [if now > was] [first]"
    assert list(ask(f"{OPENER}\n{false}\n{MOOD}")[1][1]) == [false]


def test_it_can_delete_one_learned_line(written):
    lines = [*DRAFT.splitlines(), "+ Dull ((days [says mood = B])). [later] [cost 0]"]
    draft = written("\n".join(with_learned(read_book(lines))))
    examples = [nlgkit.Example("", each["text"], draft.records(each)) for each in ROWS]
    model, _ = assist(draft, examples, lambda _: "- Dull\n- No such line", nlgkit.Context())
    assert draft.generate(ROWS[3]).endswith("Dull days.")
    assert model.generate(ROWS[3]) == ROWS[3]["text"]


def test_it_is_shown_its_texts_beside_the_examples_and_for_rows_that_they_lack(ask):
    shown = ask(f"{OPENER}\n{MOOD}")[2][1].partition("## What it writes")[2]
    assert f"example: {ROWS[1]['text']}\nyours: {ROWS[1]['text']}" in shown
    assert "yours: (refused) No sentence opens a text where now = was" in shown


@pytest.mark.parametrize("word", ["[cost", "[penalty", "[prefer", "[codes", "[units", "words 2"])
def test_the_prompt_explains_what_a_draft_can_show(ask, word):
    assert f"`{word}" in ask("")[2][0].partition("## Examples")[0]


def test_the_prompt_names_every_function_and_filter(ask):
    syntax = ask("")[2][0].partition("## Examples")[0].rpartition("```")[2]
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`]+`", syntax))))
    assert {*_FUNCTIONS, "or_zero", "missing", "given", *_FILTERS} - named == {"digits"}


def test_it_is_asked_three_times_at_most(ask):
    _, _, prompts = ask(*(f"+ {{wrong{n}}}" for n in range(9)))
    assert len(prompts) == 3


@pytest.mark.parametrize("answer", ["", "I cannot help.", None, DRAFT, "+ ((" * 99, "let a = a"])
def test_a_useless_answer_changes_nothing(ask, answer):
    model, _, _ = ask(answer)
    assert model.engine.book == read_book(DRAFT.splitlines())


def test_the_users_lines_and_their_definitions_stay(ask):
    own = "let gap = now - was\n+ {name} leapt {gap} to {now} from {was}. [if gap > 90] [first]"
    model, (_, rejected), _ = ask(f"let gap = 0\n{OPENER}\n{MOOD}", own=own)
    assert list(rejected) == ["let gap = 0"]
    assert model.generate(FALLEN | {"now": 109}).startswith("Teak leapt 100")


def test_the_syntax_in_the_prompt_is_a_working_book(ask, written):
    model = written(ask("")[2][0].split("```")[1])
    row = {"team": "Ash", "ours": 4, "theirs": 0, "crowd": 1200, "status": "FT"}
    assert model.generate(row).startswith("Ash won 4-0. 1,200 fans watched Ash.")


def python(code):
    return shlex.join([sys.executable, "-c", code])


@pytest.fixture
def train(cli):
    with Path("rows.csv").open("w", newline="") as file:
        csv.writer(file).writerows([ROWS[0], *(each.values() for each in ROWS)])
    return lambda *more: cli("train", "rows.csv", "--no-test", "-o", "m.nlg", *more)


def test_the_command_gets_the_prompt_that_phrases_prompt_prints(cli, train):
    train()
    printed = cli("phrases", "prompt", "m.nlg", "rows.csv").stdout
    Path("answer").write_text(OPENER.replace("fell", "slid") + "\n" + MOOD)
    script = "import sys; open('sesame', 'ab').write(sys.stdin.buffer.read()); "
    result = train("--assistant", python(script + "print(open('answer').read())"))
    assert "no example that it fits has slid" in result.stdout
    assert Path("sesame").read_text("utf-8").startswith(printed)
    assert nlgkit.load("m.nlg").generate(FALLEN).startswith("Teak slid")
    with zipfile.ZipFile("m.nlg") as saved:
        assert b"sesame" not in saved.read("model.json")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (python("import sys; sys.exit('No key.')"), "status 1. No key."),
        (python("import time; time.sleep(60)"), "no answer in 2 seconds"),
        ("./no-such-assistant", "no-such-assistant"),
    ],
)
def test_a_failing_command_leaves_the_learned_book(train, command, cause):
    train()
    learned = Path("m.nlg").read_bytes()
    result = train("--assistant", command, "--assistant-timeout", 2 if "sleep" in command else 60)
    assert result.exit_code == 0 and cause in result.stderr
    assert Path("m.nlg").read_bytes() == learned


def test_an_endless_answer_is_cut_off():
    with pytest.raises(RuntimeError, match="over 1,048,576 bytes"):
        Command.parse(python("while True: print('+' * 999)"))("")


def test_a_function_in_python():
    answer = OPENER.replace("fell", "slid") + "\n" + MOOD
    model = nlgkit.train(ROWS, text="text", assistant=lambda _: answer)
    assert model.generate(FALLEN).startswith("Teak slid")
    with pytest.raises(nlgkit.InputError, match="must be a function"):
        nlgkit.train(ROWS, assistant="llm")
