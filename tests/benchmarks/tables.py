"""Seeded tables of several shapes, for timing."""

import csv
import random

SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]


def word(rng, length=3):
    return "".join(rng.choices(SYLLABLES, k=length))


WORDS = [word(random.Random(seed)) for seed in range(60)]


def plain(rng):
    """Six columns in a few patterns."""
    row = {
        "name": word(rng, 4).title(),
        "kind": rng.choice(WORDS[:8]),
        "town": rng.choice(WORDS[8:40]).title(),
        "rooms": rng.randint(1, 6),
        "price": rng.randint(300, 9000),
        "parking": rng.choice(["yes", "no", ""]),
    }
    first = rng.choice(["{name} is a {kind} in {town}", "In {town} we offer the {kind} {name}"])
    second = rng.choice(
        [" with {rooms} rooms. It costs £{price}.", ". Its {rooms} rooms cost £{price}."]
    )
    parking = {"yes": " It has parking.", "no": " It has no parking.", "": ""}[row["parking"]]
    return row, (first + second).format(**row) + parking


def wide(rng):
    """Thirty columns, each given in four rows of five."""
    row = {"name": word(rng, 4).title()}
    row |= {name: rng.randint(1, 999) if rng.random() < 0.8 else "" for name in WORDS[:29]}
    said = (f"Its {name} is {row[name]}." for name in WORDS[:29] if row[name])
    return row, f"Here is {row['name']}. " + " ".join(said)


def long(rng):
    """Texts of some 250 words, most of them about nothing in the row."""
    row, text = plain(rng)
    chatter = (" ".join(rng.choices(WORDS, k=11)).capitalize() + "." for _ in range(20))
    return row, " ".join([text, *chatter])


def distinct(rng):
    """No value comes twice."""
    row = {
        name: f"{word(rng).title()} {word(rng, 4).title()}" for name in ("title", "author", "press")
    }
    row["code"] = f"{word(rng, 2).upper()}-{rng.randint(0, 10**6)}"
    return row, "{title}, by {author}, is published by {press} as {code}.".format(**row)


def integers(count, rng):
    """This many columns of small integers, which often agree by chance."""
    names = [word(random.Random(seed), 4) for seed in range(count)]
    row = {"name": word(rng, 4).title()} | {name: rng.randint(1, 20) for name in names}
    return row, f"Here is {row['name']}. " + " ".join(f"Its {n} is {row[n]}." for n in names)


def shop(rng):
    """New rows for the manual's shop. No name comes twice, and few prices do."""
    return {
        "name": word(rng, 5).title(),
        "product": rng.choice(["mug", "bowl", "vase", "teapot", "jug", "egg cup", "urn"]),
        "colour": rng.choice(["blue", "orange", "green", "ivory", "red", "amber", ""]),
        "material": rng.choice(["stoneware", "glass", "enamel", "cast iron", "oak"]),
        "price": f"{rng.randint(300, 20_000) / 100:.2f}",
        "gift_wrap": rng.choice(["yes", "no", ""]),
    }, ""


SHAPES = {"plain": plain, "wide": wide, "long": long, "distinct": distinct}


def write_table(path, shape, size, seed=0, texts=True):
    rng = random.Random(seed)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for number in range(size):
            row, text = shape(rng)
            row |= {"text": text} if texts else {}
            writer.writerows([row.keys(), row.values()][bool(number) :])
    return path
