"""The phrasebook's options."""

from attrs import frozen

from nlgkit import option


@frozen
class Options:
    require: tuple[str, ...] = option((), "Columns that every text must say.", decoding=True)
    ignore: tuple[str, ...] = option((), "Columns that no text may say.", decoding=True)
    partial: bool = option(
        False, "Leave out what cannot be said, instead of refusing the row.", decoding=True
    )
    language: str = option("", "The texts' language, such as de. By default it is detected.")
    vet: bool = option(
        True, "For comments on events: drop doubtful matches, and learn only plain wordings."
    )
    strict: bool = option(
        True,
        "Where texts select among records: if false, guess numbers and wording from like inputs.",
        decoding=True,
    )
