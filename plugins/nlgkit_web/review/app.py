"""The server behind the review page."""

from fastapi import FastAPI

from nlgkit_web.review.desk import ChangedError, Desk
from nlgkit_web.site import Body, Reply, create_site, refusal


class Edit(Body):
    text: str


class Save(Edit):
    # Of the file, when the page opened it.
    version: str


def create_app(desk: Desk) -> FastAPI:
    app = create_site("nlgkit review", "review.html", ())
    app.add_exception_handler(ChangedError, lambda _, error: refusal(409, str(error)))

    @app.get("/api/book")
    def book() -> Reply:
        return Reply(desk.open())

    @app.post("/api/preview")
    def preview(body: Edit) -> Reply:
        return Reply(desk.preview(body.text))

    @app.post("/api/save")
    def save(body: Save) -> Reply:
        return Reply(desk.save(body.text, body.version))

    return app
