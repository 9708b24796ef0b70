"""Selectors, which choose the events to speak of, and the commentary that uses them."""

from nlgkit import Register, hookimpl


@hookimpl
def register_selectors(register: Register) -> None:
    register("likely", "nlgkit_igsl.selectors:Likely", "Says all that is likely to draw a comment")
    register("igsl", "nlgkit_igsl.selectors:Igsl", "Learns what to say from timing alone")
    register("inferred", "nlgkit_igsl.selectors:Inferred", "Learns it from a learner's matching")


@hookimpl
def register_commands(register: Register) -> None:
    register("sportscast", "nlgkit_igsl.command:sportscast", "Commentate on a stream of events.")
