"""The JSON API of `nlgkit serve`."""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from pydantic import BaseModel, Field

from nlgkit import Generation, Model
from nlgkit.errors import CannotSayError, InputError, unknown
from nlgkit.limits import MAX_VARIANTS
from nlgkit.records import Record, to_json
from nlgkit_web.forecast import Services, read_response, write_forecasts
from nlgkit_web.forecast.services import ServiceError
from nlgkit_web.forecast.writing import DOMAIN, require_weather_model
from nlgkit_web.forms import form_for
from nlgkit_web.site import Body, Reply, create_site, refusal, without_flags
from nlgkit_web.turns import Turns

MAX_BATCH = 1000


class _Wording(Body):
    vary: bool = Field(False, description="Vary the wording across inputs, as `seed` decides.")
    seed: int = 0


class GenerateRequest(_Wording):
    input: Any = Field(description="A table's row, an MR, or a list of records.")
    variants: int = Field(1, ge=1, le=MAX_VARIANTS, description="How many texts, at most.")


class BatchRequest(_Wording):
    inputs: list[Any] = Field(max_length=MAX_BATCH)


class ParseRequest(Body):
    text: str


class ForecastRequest(Body):
    """Either a service's saved `response`, or a place to ask `service` about."""

    response: Any = None
    timezone: str | None = Field(None, description="If a response has none: America/Chicago.")
    service: Literal["nws", "open-meteo"] = "nws"
    latitude: float | None = None
    longitude: float | None = None


class TypedSpan(BaseModel):
    """Characters `start` to `end`, counted in code points, speak of this record and field."""

    start: int
    end: int
    record: int
    type: str
    field: str | None


class Worded(BaseModel):
    text: str
    spans: list[TypedSpan]
    unsaid: list[str]


class Generated(Worded):
    variants: list[Worded] = Field(description="The other texts, best first.")


class BatchResult(Worded):
    problem: str | None = Field(description="Why `text` is empty, if it is.")


class Batch(BaseModel):
    results: list[BatchResult]


class Parsed(BaseModel):
    records: list[dict[str, Any]] = Field(description="Empty when the text has no parse.")
    notation: str


class Period(BatchResult):
    name: str
    date: str
    place: str
    start: str
    end: str
    lacking: list[str] = Field(description="The record types that the service did not give.")


class Forecasts(BaseModel):
    credit: str
    periods: list[Period]


class Description(BaseModel):
    name: str
    domain: str
    learner: str
    abilities: list[str]
    form: dict[str, Any] = Field(description="An `example` input, and a table's `fields`.")


def create_app(
    models: Mapping[str, Model], *, hosts: Collection[str] = (), services: Services | None = None
) -> FastAPI:
    """An ASGI application for these models. `hosts` are the names that it goes by."""
    app = create_site("nlgkit", "serve.html", hosts)
    app.state.models = dict(models)
    app.state.descriptions = [_describe(name, model) for name, model in models.items()]
    app.state.services = services or Services()
    app.state.turns = Turns()
    app.include_router(_router)
    app.add_exception_handler(ServiceError, lambda _, error: refusal(502, str(error)))
    return app


async def _named_model(name: str, request: Request) -> Model:
    models: dict[str, Model] = request.app.state.models
    if name not in models:
        raise HTTPException(404, str(unknown("model", name[:100], models)))
    return models[name]


_router = APIRouter(prefix="/api/models")
Named = Annotated[Model, Depends(_named_model)]


@_router.get("", response_model=list[Description])
def list_models(request: Request) -> Reply:
    """The models that are served."""
    return Reply(request.app.state.descriptions)


@_router.post("/{name}/generate", response_model=Generated)
def generate(model: Named, body: GenerateRequest) -> Reply:
    """The text for one input. An input with no faithful text is refused."""
    records = model.records(body.input)
    found = model.realise(records, body.variants, vary=body.vary, seed=body.seed)
    best, *others = (_text(each, records) for each in found)
    return Reply(best | {"variants": others})


@_router.post("/{name}/batch", response_model=Batch)
async def batch(model: Named, body: BatchRequest, request: Request) -> Reply:
    """A result for each input, in order. One that has no text has a `problem`."""
    model.require("generate")

    def result(row: Any) -> dict[str, Any]:
        try:
            records = model.records(row)
            (found,) = model.realise(records, vary=body.vary, seed=body.seed)
            return _text(found, records) | {"problem": None}
        except (CannotSayError, InputError) as error:
            return _text(Generation(""), ()) | {"problem": without_flags(str(error))}

    return Reply({"results": await request.app.state.turns.map(result, body.inputs)})


@_router.post("/{name}/parse", response_model=Parsed)
def parse(model: Named, body: ParseRequest) -> Reply:
    """The records that a text expresses."""
    records = model.parse(body.text)
    notation = model.domain.show(records, model.schema) if records else ""
    return Reply({"records": [to_json(each) for each in records], "notation": notation})


@_router.post("/{name}/forecast", response_model=Forecasts)
def forecast(model: Named, body: ForecastRequest, request: Request) -> Reply:
    """A text for each day and night, by a weathergov model. A failing service gives 502."""
    require_weather_model(model)
    if body.response is not None and body.latitude is None and body.longitude is None:
        weather = read_response(body.response, body.timezone)
    elif body.response is None and body.latitude is not None and body.longitude is not None:
        weather = request.app.state.services.fetch(body.service, body.latitude, body.longitude)
    else:
        raise InputError("Give either a saved response, or a latitude and a longitude.")
    periods = [
        each.to_json() | _text(each.generation, each.period.records)
        for each in write_forecasts(model, weather)
    ]
    return Reply({"credit": weather.credit, "periods": periods})


def _text(generation: Generation, records: Sequence[Record]) -> dict[str, Any]:
    spans = [
        {
            "start": each.start,
            "end": each.end,
            "record": each.record,
            "type": records[each.record].type,
            "field": each.field,
        }
        for each in generation.spans
    ]
    return {"text": generation.text, "spans": spans, "unsaid": generation.unsaid}


def _describe(name: str, model: Model) -> dict[str, Any]:
    forecasts = model.domain_name == DOMAIN and "generate" in model.abilities
    return {
        "name": name,
        "domain": model.domain_name,
        "learner": model.learner_name,
        "abilities": [*model.abilities, *(["forecast"] if forecasts else [])],
        "form": form_for(model),
    }
