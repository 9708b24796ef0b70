"""Events in plain words, for human judges."""

from nlgkit import Labelled, Record
from nlgkit.records import spell

KEY = "Purple plays Pink at simulated football. Each team's player 1 is its goalie."
# A predicate's title, and the labels of its arguments.
_EVENTS = {
    "pass": ("pass", ("from", "to")),
    "badPass": ("bad pass", ("made by", "intercepted by")),
    "turnover": ("turnover", ("lost by", "won by")),
    "kick": ("kick", ("by",)),
    "steal": ("steal", ("by",)),
    "block": ("block", ("by",)),
    "defense": ("defensive play", ("by", "by")),
    "ballstopped": ("the ball has stopped", ()),
}
_TEAMS = {"l": "Purple", "r": "Pink"}


def label_event(event: Record) -> Labelled | None:
    """None for an event of a user's own grammar."""
    values = [spell(each.value) for each in event.fields]
    if event.type == "playmode" and len(values) == 1:
        mode, _, side = values[0].rpartition("_")
        if side not in _TEAMS:
            return Labelled(values[0].replace("_", " "), ())
        relation = "called on" if mode == "offside" else "for"
        return Labelled(mode.replace("_", " "), ((relation, _TEAMS[side]),))
    title, labels = _EVENTS.get(event.type, ("", ()))
    if not title or len(labels) != len(values):
        return None
    return Labelled(title, tuple(dict.fromkeys(zip(labels, values, strict=True))))
