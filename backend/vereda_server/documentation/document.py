"""Add to the generated OpenAPI document what the routes' signatures do not say."""

from collections.abc import Iterator
from typing import Any

from vereda_server.documentation.examples import ANSWERS, BODIES

INTRODUCTION = (
    "Send an API token as `Authorization: Bearer TOKEN`. Long work answers 202 with a job, which "
    "`GET jobs/ID?wait=30` waits for. Lists come in pages: pass `next` as `after`. Geometry is "
    "GeoJSON in longitude and latitude. A refusal is an RFC 9457 problem document, whose `detail` "
    "names the remedy."
)
Json = dict[str, Any]


def completed(document: Json) -> Json:
    for _, _, operation in operations_of(document):
        name = operation["operationId"]
        if name in BODIES:
            operation["requestBody"]["content"]["application/json"]["example"] = BODIES[name]
        if name in ANSWERS:
            success(operation)[1]["content"]["application/json"]["example"] = ANSWERS[name]
        schema = {"$ref": "#/components/schemas/Problem"}
        operation["responses"]["4XX"]["content"] = {"application/problem+json": {"schema": schema}}
    return document


def operations_of(document: Json) -> Iterator[tuple[str, str, Json]]:
    """Each one's method, path and description."""
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path, operation


def success(operation: Json) -> tuple[str, Json]:
    responses: Json = operation["responses"]
    return next(pair for pair in responses.items() if pair[0].startswith("2"))


def json_part(message: Json) -> Json:
    """The `schema` and `example` of a request's or an answer's JSON, if it has any."""
    kinds = message.get("content", {})
    return next((part for kind, part in kinds.items() if kind.endswith("json")), {})
