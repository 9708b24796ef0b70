import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit import Field, Grammar, InputError, Number, Record, String
from nlgkit.data.production import Derivation
from nlgkit.records import leaves, spell

LINES = [
    "# A comment",
    "*n:E -> ({ f ( *n:E , g ( *n:Name ) ) })",
    "*n:E -> ({ at ( x = *t:Num , y = _ ) }) zero-fertility",
    "*n:E -> ({ [ *n:E or *n:E ] })",
    "*n:E -> ({ *n:Atom })",
    "*n:Atom -> ({ stop })",
    "*n:Atom -> ({ { *t:Ident } })",
    "*n:Name -> ({ ' new town ' })",
    "",
    "*n:Top -> ({ top ( *n:E ) })",
]
GRAMMAR = Grammar.read(LINES)


def test_an_mr_becomes_a_record():
    record = GRAMMAR.parse("top(f( at(x=-1.5,y=_) ,g('new  town')))")
    at = Record("at", (Field("x", Number(-1.5, "-1.5")), Field("y", "_")))
    g = Record("g", (Field("arg1", String("new town")),))
    assert record == Record(
        "top", (Field("arg1", Record("f", (Field("arg1", at), Field("arg2", g)))),)
    )
    assert [node.production for node in GRAMMAR.derive(record).walk()] == [7, 0, 1, 6]
    assert GRAMMAR.productions[1].flags == ("zero-fertility",)


def derivations(symbol):
    def of(index):
        production = GRAMMAR.productions[index]
        literals = {"*t:Num": ["0", "-2.50"], "*t:Ident": ["word", "stop"]}
        literal = next((literals[s] for s in production.rhs if s in literals), [None])
        children = st.tuples(*(SYMBOLS[child] for child in production.children))
        return st.builds(Derivation, st.just(index), children, st.sampled_from(literal))

    return st.deferred(lambda: st.one_of([of(index) for index in GRAMMAR.by_lhs[symbol][::-1]]))


SYMBOLS = {symbol: derivations(symbol) for symbol in GRAMMAR.by_lhs}


@given(SYMBOLS["Top"])
def test_the_three_forms_of_an_mr_agree(derivation):
    record = GRAMMAR.record(derivation)
    assert GRAMMAR.derive(record) == derivation
    assert GRAMMAR.parse(GRAMMAR.format(record)) == record


def test_left_recursion_and_cycles_end():
    lines = ["*n:E -> ({ *n:E + *n:T })", "*n:E -> ({ *n:T })", "*n:T -> ({ *n:E })"]
    grammar = Grammar.read([*lines, "*n:T -> ({ a })"])
    assert grammar.format(grammar.parse("a + a + a")) == "a + a + a"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("top(halt)", "fails at 'halt'"),
        ("top(stop", "fails at its end"),
        ("top(" + "[" * 200, "levels of nesting"),
        ("a " * 5000, "tokens in the MR"),
    ],
)
def test_a_wrong_mr_says_where_it_fails(text, message):
    with pytest.raises(InputError, match=message):
        GRAMMAR.parse(text)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "no productions"),
        (["", "S -> a"], "line 2: A production looks like"),
        (["*n:S -> ({ *n:T })"], "no production for T"),
        (["*n:S -> ({ *t:Num *t:Num })"], "one wildcard"),
    ],
)
def test_a_wrong_grammar_is_explained(lines, message):
    with pytest.raises(InputError, match=message):
        Grammar.read(lines)


TERMINALS = ["a", "b", "(", ")", ",", "=", "'", "1", "\\"]
RIGHT_SIDES = st.lists(
    st.sampled_from([*TERMINALS, "*n:A", "*n:B", "*t:Num", "*t:Ident"]), min_size=1, max_size=6
)


@given(
    st.lists(st.tuples(st.sampled_from("AB"), RIGHT_SIDES), max_size=6),
    st.lists(st.sampled_from(TERMINALS), max_size=12),
)
def test_any_grammar_and_mr_give_a_record_or_an_input_error(productions, tokens):
    lines = [f"*n:{lhs} -> ({{ {' '.join(rhs)} }})" for lhs, rhs in productions]
    base = ["*n:A -> ({ a })", "*n:B -> ({ b })"]
    own = [
        [{"*n:A": "a", "*n:B": "b"}.get(s, "1" if "*" in s else s) for s in rhs]
        for _, rhs in productions
    ]
    for text in [tokens, *own]:
        with contextlib.suppress(InputError):
            grammar = Grammar.read(lines + base)
            assert grammar.format(grammar.parse(" ".join(text))) is not None


@given(st.text())
def test_any_text_gives_a_result_or_an_input_error(text):
    with contextlib.suppress(InputError):
        assert GRAMMAR.parse(f"top({text})").type == "top"
    with contextlib.suppress(InputError):
        assert Grammar.read([f"*n:S -> ({{ {text} }})"]).start == "S"


WORDS = st.sampled_from([*TERMINALS, "*n:S", "*t:Num", '"', "two words", "\\a"])
VALUES = WORDS | st.none() | st.builds(String, WORDS) | st.builds(Number.of, st.integers(-9, 9))


def records(values):
    return st.builds(
        Record, WORDS, st.lists(st.builds(Field, WORDS, values), max_size=3).map(tuple)
    )


@given(
    st.lists(records(VALUES | records(VALUES).filter(lambda r: r.fields)), min_size=1, max_size=3)
)
def test_an_induced_grammar_derives_its_records_whatever_they_hold(given_records):
    def flat(record):
        return record.type, [(each.name, spell(each.value)) for each in leaves(record)]

    grammar = Grammar.induce(given_records)
    for record in given_records:
        assert flat(grammar.record(grammar.derive(record))) == flat(record)
