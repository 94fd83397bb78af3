"""The route table, and requests made up from each route's schemas."""

import re
from dataclasses import dataclass
from functools import cache

from vereda_server.app import PREFIX, create_api

ANY_KEY = "scene"  # what most recipes call their input
_LEAST = {"integer": 1, "number": 1, "boolean": False, "string": "1" * 8}
_BY_NAME = {
    "geometry": {"type": "Point", "coordinates": [-52.17, -3.34]},
    "recipe": {
        "steps": [{"id": "clean", "op": "majority", "inputs": {"map": ANY_KEY}}],
        "outputs": ["clean"],
    },
    "method": "mlc",
    "op": "mlc",
    "lon": -52.17,
    "lat": -3.34,
}
_DEPTH = 5


@cache
def _document():
    return create_api().openapi()


def _resolved(schema):
    while True:
        if "$ref" in schema:
            schema = _document()["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        elif choices := schema.get("anyOf") or schema.get("oneOf"):
            schema = choices[0]
        else:
            return schema


def _members(schema):
    """What a value holds, by key: a list one item under 0, and a mapping one under ANY_KEY."""
    if isinstance(schema.get("items"), dict):
        return {0: schema["items"]}
    if isinstance(schema.get("additionalProperties"), dict):
        return {ANY_KEY: schema["additionalProperties"]}
    return schema.get("properties", {})


def _name(place):
    return next(key for key in reversed(place) if key not in (0, ANY_KEY))


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    schema: dict
    """Of an object with the members path, query and body."""

    def __str__(self):
        return f"{self.method} {self.path}"

    def id_places(self, schema=None, place=()):
        """Everywhere that a request can name a record, as paths of keys."""
        schema = _resolved(schema or self.schema)
        if members := _members(schema):
            for key, inner in members.items() if len(place) <= _DEPTH else ():
                yield from self.id_places(inner, (*place, key)) if inner else ()
        elif re.search(r"(^|_)ids?$|^(layer|template|restore)$", _name(place or ("",))):
            yield place

    def request(self, ids, given=None):
        """Arguments for an HTTP client. `ids(route, name)` fills the gaps that `given` leaves."""
        parts = self._value(self.schema, (), ids, given or {})
        return {
            "method": self.method,
            "url": PREFIX + self.path.format_map(parts["path"]),
            "params": parts["query"] or None,
            "json": parts.get("body"),
        }

    def _value(self, schema, place, ids, given):
        if place in given:
            return given[place]
        schema, name = _resolved(schema), _name(place) if place else ""
        if name in _BY_NAME:
            return _BY_NAME[name]
        asked = {key[len(place)] for key in given if key[: len(place)] == place}
        members = _members(schema)
        if schema.get("type") == "array":
            count = max(schema.get("minItems", 0), bool(asked))
            return [self._value(members.get(0, {}), (*place, 0), ids, given)] * count
        if schema.get("type") == "object":
            wanted = asked | set(schema.get("required", ()))
            if "scene_id" in members and not wanted & {"result_id", "geometry"}:
                sole = "sample_set_id" in wanted and "method" not in members
                wanted |= set() if sole or "reference_sample_id" in wanted else {"scene_id"}
            return {key: self._value(members[key], (*place, key), ids, given) for key in wanted}
        if (known := ids(self, name)) is not None:
            return known
        choices = schema.get("enum") or [schema.get("const", _LEAST.get(schema.get("type")))]
        return schema.get("minimum", choices[0]) if name != "revision" else 1


def every_route():
    for path, operations in _document()["paths"].items():
        for method, operation in operations.items():
            parts = {part: _parameters(operation, part) for part in ("path", "query")}
            content = operation.get("requestBody", {}).get("content", {})
            if "application/json" in content:
                parts["body"] = content["application/json"]["schema"]
            schema = {"type": "object", "properties": parts, "required": list(parts)}
            yield Route(method.upper(), path.removeprefix(PREFIX), schema)


def _parameters(operation, where):
    found = [one for one in operation.get("parameters", ()) if one["in"] == where]
    return {
        "type": "object",
        "properties": {one["name"]: one["schema"] for one in found},
        "required": [one["name"] for one in found if one.get("required")],
    }
