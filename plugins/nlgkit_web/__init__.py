"""A server and its page, a book's review, the live forecast demo, and a form for human judges."""

from nlgkit import Register, hookimpl


@hookimpl
def register_commands(register: Register) -> None:
    register("serve", "nlgkit_web.command:serve", "Serve models as a JSON API and a page.")
    register("review", "nlgkit_web.review.command:review", "Read and edit a book beside its texts.")
    register(
        "rate", "nlgkit_web.rating.command:rate", "Have people rate the outputs of runs, blind."
    )
    register(
        "forecast", "nlgkit_web.forecast.command:forecast", "Write a forecast from weather data."
    )
