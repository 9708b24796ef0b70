"""The server of `nlgkit rate`. Nothing that it sends names a system.

The form shows each input as labelled fields, with the domain's key to them. Back returns to earlier
texts, to correct their ratings. The page keeps the judge's name until its tab is closed.
"""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

from attrs import asdict
from fastapi import FastAPI, HTTPException
from pydantic import NonNegativeInt, StringConstraints

from nlgkit_web.rating.ratings import Rating, Ratings
from nlgkit_web.rating.study import Task
from nlgkit_web.site import Body, Reply, create_site


class Judge(Body):
    judge: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class TaskRequest(Judge):
    # A place in the judge's order, to go back to. By default, the first that they have not rated.
    place: NonNegativeInt | None = None


class Judgement(Judge):
    task: str
    scores: dict[str, int]


def create_app(ratings: Ratings, *, hosts: Collection[str] = ()) -> FastAPI:
    app, study = create_site("nlgkit rate", "rate.html", hosts), ratings.study

    @app.post("/api/next")
    def next_task(body: TaskRequest) -> Reply:
        """The judge's progress, and a text with any scores that they have given it."""
        judge = ratings.judge(body.judge)
        given = {each.task: each.scores for each in ratings.all() if each.judge == judge}
        order = study.order(judge)
        waiting = (place for place, task in enumerate(order) if task.key not in given)
        place = next(waiting, len(order)) if body.place is None else min(body.place, len(order))
        shown = _shown(order[place], given) if place < len(order) else None
        about = {"scales": study.scales, "instructions": study.instructions, "key": study.key}
        return Reply(
            {"done": len(given), "total": len(order), "place": place, "task": shown} | about
        )

    @app.post("/api/ratings")
    def rate(body: Judgement) -> Reply:
        """Save a rating, or replace one, and give the next text."""
        try:
            ratings.add(Rating(ratings.judge(body.judge), body.task, body.scores))
        except OSError as error:
            raise HTTPException(507, f"The rating was not saved: {error.strerror}.") from None
        return next_task(TaskRequest(judge=body.judge))

    return app


def _shown(task: Task, given: Mapping[str, dict[str, int]]) -> dict[str, Any]:
    """All of a task but its systems."""
    shown = {"key": task.key, "input": task.input, "text": task.text}
    return shown | {"labelled": list(map(asdict, task.labelled)), "scores": given.get(task.key, {})}
