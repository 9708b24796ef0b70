"""Where a value meets other text. A bar marks the place."""

import pytest

JOINS = {
    "en": """
        a |egg cup = an egg cup; an |hood = a hood; a |8-year = an 8-year; a |11 km = an 11 km
        a |18-month = an 18-month; an |110 km = a 110 km; a |11,000 = an 11,000; a |£80 = an £80
        an |1,100 = a 1,100; an |European = a European; a |HR = an HR; an |UX = a UX
        a |hour = an hour; a |MBA = an MBA; an |one-off = a one-off; a |onerous = an onerous
        an |unit = a unit; a |unusual = an unusual; a |uninsured = an uninsured; a |SUV = an SUV
        a |umbrella = an umbrella; an |USB-C = a USB-C; a |X-ray = an X-ray; a |LED = an LED
        an |NASA = a NASA; an |SIM = a SIM; a |honest = an honest; an |Ukrainian = a Ukrainian
        a <b>|egg = an <b>egg; a **|egg = an **egg; a |<b>egg = an <b>egg; A |egg = An egg
        Yes. A |egg = Yes. An egg; <p>A |egg = <p>An egg; grade A |eggs = grade A eggs
        n/a |eggs = n/a eggs; sofa |end = sofa end; a |The Otter = a The Otter; A |is = A is
        Rovers|'s next = Rovers' next; United|'s next = United's next; the glass|'s = the glass's
        <b>Rovers|</b>’s = <b>Rovers</b>’; The |The Otter = The Otter; the |Theatre = the Theatre
        for a |an extension = for an extension
        Mr and Mrs Lee| proposes it = Mr and Mrs Lee propose it
        Mrs Lee| have applied = Mrs Lee has applied; Mr & Mrs Lee| beat us = Mr & Mrs Lee beat us
        A dog of Mr and Mrs Lee| is here = A dog of Mr and Mrs Lee is here
        """,
    "fr": """
        de |Arles = d'Arles; le |hôtel = l'hôtel; la |auberge = l'auberge; que |Anne = qu'Anne
        le |hameau = le hameau; de |Honfleur = d'Honfleur; de |Hambourg = de Hambourg
        ce |hôtel = cet hôtel; cet |gîte = ce gîte; d'|Paris = de Paris; de |onze = de onze
        le |yaourt = le yaourt; de |Yves = d'Yves; à |Le Mans = au Mans; À |Le Mans = Au Mans
        de |Les Arcs = des Arcs; à |La Rochelle = à La Rochelle; de |le wifi = du wifi
        de |une = d'une; de une |piscine = d'une piscine; le |Le Nid = le Nid; de |Lens = de Lens
        Le |La Table = La Table; de le |hôtel = de l'hôtel; du |hôtel = de l'hôtel
        de le |Le Nid = du Nid; au |Le Nid = au Nid; au |La Table = à La Table
        de <b>|Arles = d'<b>Arles; à <b>|Le Mans = au <b>Mans; jusqu'à |Le Mans = jusqu'au Mans
        de |des vélos = de vélos; prenez-le |ici = prenez-le ici; C’est de |Arles = C’est d’Arles
        en |en ligne = en ligne; à la |en ligne = en ligne; son |un jardin = son jardin
        sa |une école = son école; le son |de la cloche = le son de la cloche; la |1er = la 1re
        Elle est |1er = Elle est 1re; Elle part le |1er = Elle part le 1er
        """,
    "es": """
        y |inglés = e inglés; y |hielo = y hielo; y |higos = e higos; e |ruso = y ruso
        o |ocho = u ocho; o |hotel = u hotel; o |8 = u 8; o |110 = o 110; a |el mar = al mar
        de |el mar = del mar; de |El Escorial = de El Escorial; de el |hotel = del hotel
        al |La Paz = a La Paz; la |agua = el agua; vitamina E |pura = vitamina E pura
        la |3.º = la 3.ª; el |3.º = el 3.º
        """,
    "de": """
        Die |Die Linde = Die Linde; Hans|s Haus = Hans' Haus; Anna|s Haus = Annas Haus
        mit |großer Balkon = mit großem Balkon; mit |neue Küche = mit neuer Küche
        mit |neue Bremsbeläge = mit neuen Bremsbelägen; mit |helle Zimmer = mit hellen Zimmern
        für |großer Balkon = für großen Balkon; für |neue Küche = für neue Küche
        mit einem |großer Balkon = mit einem großen Balkon; der |großer Balkon = der große Balkon
        das |neues Bad = das neue Bad; ein |neues Bad = ein neues Bad
        die |neue Räder = die neuen Räder
        der |leichte Weg = der leichte Weg; der leichte |Weg = der leichte Weg
        in der |Alte Mühle = in der Alten Mühle; in der |Wiener Straße = in der Wiener Straße
        mit |ein Balkon und eine Garage = mit einem Balkon und einer Garage
        mit Akku, 24 Gängen und |mechanische Bremsen = mit Akku, 24 Gängen und mechanischen Bremsen
        mit Akku, neue Reifen| und Korb = mit Akku, neuen Reifen und Korb
        aus Leder, |guter Zustand = aus Leder, guter Zustand; mit 3 |Stühle = mit 3 Stühlen
        bis zu 3 |Tage = bis zu 3 Tage; seit 1990 |Fahrräder = seit 1990 Fahrräder
        von 5 |Liter = von 5 Liter; mit Akku und |erhalten Getränke = mit Akku und erhalten Getränke
        mit <b>|großer Balkon = mit <b>großem Balkon; mit „|Weiße Nächte = mit „Weiße Nächte
        des |Rucksack = des Rucksacks; eines |altes Haus = eines alten Hauses
        für den |Kunde = für den Kunden; dieses |Haus = dieses Haus
        von |Grüne Erde = von Grüne Erde
        """,
    "nl": """
        Anna|'s huis = Anna's huis; Jan|'s huis = Jans huis; Kees|'s huis = Kees' huis
        PSV|'s duel = PSV's duel; de |De Zwaan = de Zwaan
        """,
}

UNJOINS = [
    ("en", "an olive bag", "olive", "a olive bag"),
    ("en", "An <b>Olive</b> bag", "olive", "A <b>Olive</b> bag"),
    ("en", "an old olive bag", "olive", "an old olive bag"),
    ("en", "Rovers' next", "Rovers", "Rovers's next"),
    ("en", "the 'Rovers' pub", "Rovers", "the 'Rovers' pub"),
    ("en", "an 8-year plan", "8", "a 8-year plan"),
    ("en", "an eight-month plan", "eight", "a eight-month plan"),
    ("fr", "Au Brévan,", "Le Brévan", "À Le Brévan,"),
    ("fr", "près des Arcs", "Les Arcs", "près de Les Arcs"),
    ("fr", "d'Orneval", "Orneval", "de Orneval"),
    ("fr", "l'hôtel", "hôtel", "le hôtel"),
    ("fr", "de l'hôtel", "hôtel", "de le hôtel"),
    ("fr", "L'auberge", "auberge", "La auberge"),
    ("fr", "l'Orvax", "Orvax", "l'Orvax"),
    ("fr", "cet hôtel", "hôtel", "ce hôtel"),
    ("fr", "d'une piscine", "piscine", "de une piscine"),
    ("fr", "du wifi", "wifi", "de le wifi"),
    ("fr", "du wifi", "le wifi", "de le wifi"),
    ("es", "ruso e inglés", "inglés", "ruso y inglés"),
    ("es", "cerca del puerto", "puerto", "cerca de el puerto"),
    ("es", "cerca del puerto", "el puerto", "cerca de el puerto"),
    ("es", "cerca del aula", "aula", "cerca de la aula"),
    ("de", "mit großem Balkon", "großer Balkon", "mit großer Balkon"),
    ("de", "mit großem Balkon", "Großer Balkon", "mit großer Balkon"),
    ("de", "im Großen Saal", "Großer Saal", "im Großer Saal"),
    ("de", "mit neuen Stühlen", "neue Stühle", "mit neue Stühle"),
    ("nl", "Kamers vrij", "kamer", "Kamers vrij"),
    ("nl", "Jans huis", "Jan", "Jan's huis"),
    ("nl", "Kees' huis", "Kees", "Kees's huis"),
    ("nl", "twee kamers", "kamer", "twee kamers"),
]


def rows(tables):
    return [
        (code, *case.strip().split(" = "))
        for code, table in tables.items()
        for case in table.strip().replace("\n", ";").split(";")
    ]


@pytest.mark.parametrize(("code", "parts", "joined"), rows(JOINS))
def test_join(registry, code, parts, joined):
    assert "".join(registry.language(code).join(*parts.split("|"))) == joined


@pytest.mark.parametrize(("code", "text", "value", "base"), UNJOINS)
def test_join_redoes_what_unjoin_undid(registry, code, text, value, base):
    language = registry.language(code)
    assert language.unjoin(text, [value]) == base
    start = base.lower().index(value.lower())
    end = start + len(value)
    so_far = "".join(language.join(base[:start], base[start:end]))
    assert "".join(language.join(so_far, base[end:])) == text


@pytest.mark.parametrize(
    ("code", "ordinals"),
    [
        ("en", "1st 2nd 3rd 11th 21st 112th"),
        ("de", "1. 2. 3. 11. 21. 112."),
        ("fr", "1er 2e 3e 11e 21e 112e"),
        ("es", "1.º 2.º 3.º 11.º 21.º 112.º"),
        ("nl", "1e 2e 3e 11e 21e 112e"),
    ],
)
def test_ordinals(registry, code, ordinals):
    assert [registry.language(code).ordinal(n) for n in (1, 2, 3, 11, 21, 112)] == ordinals.split()
