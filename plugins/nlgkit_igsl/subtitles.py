"""Comments as timed text, SubRip (SRT) or WebVTT.

WebVTT escapes markup. SRT has no escapes, so markup becomes full-width characters, which no player
obeys.
"""

import html
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from nlgkit_igsl.commentary import Comment, cut_short

FORMATS = ("txt", "srt", "vtt")
# Times past this many seconds are dates, counted from 1970.
_DATES = 1e8
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
# SRT has no escapes, and players obey <b>, {\an8} and \N. Full-width forms only look like them.
_INERT = str.maketrans("<>{}\\", "＜＞｛｝＼")


def write(comments: Iterable[Comment], kind: str, origin: float = 0) -> Iterator[str]:
    """The pieces of a file. Subtitles count from `origin`, and leave out what came before it."""
    if kind == "txt":
        yield from (f"{_moment(each.start)}  {_one_line(each.text)}\n" for each in comments)
        return
    if kind == "vtt":
        yield "WEBVTT\n\n"
    shown = (each for each in cut_short(comments) if each.start >= origin)
    for number, comment in enumerate(shown, 1):
        times = f"{_clock(comment.start - origin)} --> {_clock(comment.end - origin)}"
        text = _one_line(comment.text)
        if kind == "srt":
            yield f"{number}\n{times.replace('.', ',')}\n{text.translate(_INERT)}\n\n"
        else:
            yield f"{number}\n{times}\n{html.escape(text, quote=False)}\n\n"


def default_origin(first: float) -> float:
    """Zero, unless the stream starts before that, or so long after that it must tell the time."""
    return 0 if 0 <= first < 3600 else first


def _one_line(text: str) -> str:
    return _SPACE.sub(" ", text).strip()


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _moment(seconds: float) -> str:
    if _DATES < abs(seconds) < 6e10:
        return f"{datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds):%Y-%m-%d %H:%M:%S}"
    return "-" * (seconds < 0) + _clock(abs(seconds))[:-2]
