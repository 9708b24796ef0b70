"""Texts parsed and checked in a second of CPU time: `python reading.py TABLE MODEL`."""

import sys
import time

import nlgkit


def rate(function, pairs):
    # The first call compiles the book.
    function(*pairs[0])
    started = time.process_time()
    for each in pairs:
        function(*each)
    return len(pairs) / (time.process_time() - started)


def main(table, path):
    model, examples = nlgkit.load(path), nlgkit.read(table).examples
    theirs = [(each.records, each.text) for each in examples]
    own = [(records, model.generate(records)) for records in dict(theirs)]
    for name, pairs in (("the table's texts", theirs), ("the model's texts", own)):
        parsed = rate(lambda _, text: model.parse(text), pairs)
        print(f"{name}, a second: parse {parsed:,.0f}, check {rate(model.check, pairs):,.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
