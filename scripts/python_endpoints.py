"""Write `vereda.client.generated` from the OpenAPI document: a method for each route, and types."""

import json
import keyword
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from vereda_server.app import PREFIX, create_api
from vereda_server.documentation.document import Json, json_part, operations_of, success

FOLDER = Path(__file__).parents[1] / "core/vereda/client/generated"
_NOTICE = "Written by scripts/python_endpoints.py. Do not edit."
_PLAIN = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


class Types:
    """Names the schemas, and remembers those that were asked for."""

    def __init__(self, schemas: Json) -> None:
        self._schemas, self.used = schemas, list[str]()
        self._namesakes = Counter(name.rpartition("__")[2] for name in schemas)

    def name(self, schema: str) -> str:
        *module, own = schema.split("__")
        words = [*module[-1:], own] if self._namesakes[own] > 1 else [own]
        return "".join(w[:1].upper() + w[1:] for w in re.split("[-_]", "_".join(words)))

    def of(self, schema: Json, prefix: str = "") -> str:
        if "$ref" in schema:
            if (name := schema["$ref"].rpartition("/")[2]) not in self.used:
                self.used.append(name)
            return prefix + self.name(name)
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            return " | ".join(dict.fromkeys(self.of(choice, prefix) for choice in choices))
        if "const" in schema or "enum" in schema:
            return f"Literal{schema.get('enum') or [schema['const']]!r}"
        if isinstance(schema.get("type"), list):
            return " | ".join(self.of(schema | {"type": one}, prefix) for one in schema["type"])
        if schema.get("type") == "array":
            return f"list[{self.of(schema.get('items') or {}, prefix)}]"
        if schema.get("type") == "object":
            values = schema.get("additionalProperties")
            return f"dict[str, {self.of(values if isinstance(values, dict) else {}, prefix)}]"
        return _PLAIN.get(schema.get("type", ""), "Any")

    def definition(self, name: str) -> str:
        schema, own = self._schemas[name], self.name(name)
        if not schema.get("properties"):
            return f"{own}: TypeAlias = {self.of(schema)!r}"
        fields = {
            key: self.of(one)
            if key in schema.get("required", ())
            else f"NotRequired[{self.of(one)}]"
            for key, one in schema["properties"].items()
        }
        if any(keyword.iskeyword(key) or not key.isidentifier() for key in fields):
            return f"{own} = TypedDict({own!r}, {fields!r})"
        return f"class {own}(TypedDict):\n" + "\n".join(f"    {k}: {v}" for k, v in fields.items())


def method(verb: str, path: str, route: Json, types: Types) -> str:
    given = {
        where: [p for p in route.get("parameters", ()) if p["in"] == where]
        for where in ("path", "query", "header")
    }
    kinds = {p["name"]: types.of(p["schema"], "types.") for p in given["path"] + given["query"]}
    arguments = [f"{name}: {kinds[name]}" for name in re.findall(r"{(\w+)}", path)]
    address = re.sub(
        r"{(\w+)}", lambda m: f"{{_quoted({m[1]})}}" if kinds[m[1]] == "str" else m[0], path
    )
    address = "f" * bool(arguments) + repr(address.removeprefix(f"{PREFIX}/"))
    options = [f"{p['name']}={p['name']}" for p in given["query"]]
    status, answer = success(route)
    if verb == "GET" and "content" not in answer:
        arguments.append("path: str | Path")
        returns, call = (
            "Path",
            f"self._api.download({', '.join([address, 'Path(path)', *options])})",
        )
    else:
        options = [f"params=dict({', '.join(options)})"] if options else []
        if json_part(body := route.get("requestBody", {})):
            kind = "Mapping[str, Any]" + ("" if body.get("required") else " | None = None")
            arguments, options = [*arguments, f"body: {kind}"], [*options, "json=body"]
        elif body:
            arguments, options = [*arguments, "content: bytes"], [*options, "content=content"]
        options += ["starts_job=True"] * any(
            p["name"] == "Idempotency-Key" for p in given["header"]
        )
        returns = "None" if status == "204" else "bytes"
        if part := json_part(answer):
            returns = types.of(part["schema"], "types.")
        elif any(kind.startswith("text/") for kind in answer.get("content", ())):
            returns = "str"
        call = f"self._api.request({', '.join([repr(verb), address, *options])})"
    arguments += ["*"] * bool(given["query"])
    for one in given["query"]:
        optional = "" if one.get("required") else " | None = None"
        arguments.append(f"{one['name']}: {kinds[one['name']].removesuffix(' | None')}{optional}")
    about = f"{verb} {path.removeprefix(PREFIX)}\n\n{route.get('description', '')}".strip()
    line = {"None": call, "Path": f"return {call}"}.get(
        returns, f"return cast({json.dumps(returns)}, {call})"
    )
    head = f"def {route['operationId']}({', '.join(['self', *arguments])}) -> {returns}:"
    return f'    {head}\n        """{about}\n"""\n        {line}\n'


def modules() -> dict[str, str]:
    document = create_api().openapi()
    types = Types(document["components"]["schemas"])
    methods = [method(*route, types) for route in operations_of(document)]
    definitions = [types.definition(name) for name in types.used]  # which grows meanwhile
    sources = {
        "types.py": [
            f'"""What the server answers. {_NOTICE}"""\n',
            "# ruff: noqa\nfrom __future__ import annotations\n",
            "from typing import Any, Literal, NotRequired, TypeAlias, TypedDict\n",
            *sorted(definitions),
        ],
        "endpoints.py": [
            f'"""A method for each route. {_NOTICE}"""\n',
            "# ruff: noqa\nfrom collections.abc import Mapping\nfrom functools import partial",
            "from pathlib import Path\nfrom typing import Any, Literal, cast",
            "from urllib.parse import quote\n",
            "from vereda.client.connection import Connection",
            "from vereda.client.generated import types\n",
            '_quoted = partial(quote, safe="")\n',
            "class Endpoints:\n    def __init__(self, connection: Connection) -> None:",
            "        self._api = connection\n",
            *methods,
        ],
    }
    tidy = [sys.executable, "-m", "ruff", "format", "--line-length=100", "-"]
    return {
        name: subprocess.check_output(tidy, input="\n".join(lines), encoding="utf-8")
        for name, lines in sources.items()
    }


if __name__ == "__main__":
    for name, text in modules().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
