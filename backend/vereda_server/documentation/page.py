"""The OpenAPI document as one page. It has no script and loads nothing, so it can be saved."""

import json
from collections import defaultdict
from functools import partial
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup, escape

from vereda_server.documentation.document import Json, json_part, operations_of, success

_BOUNDS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "above {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "below {}",
    "maxLength": "up to {} characters",
    "maxItems": "up to {} items",
    "default": "default {}",
}


def reference_page(document: Json) -> str:
    sections = defaultdict(list)
    for method, path, operation in operations_of(document):
        sections[operation["tags"][0]].append((method, path, operation))
    pages = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    pages.filters |= {
        "kind": _kind,
        "bounds": _bounds,
        "prose": _prose,
        "json_part": json_part,
        "success": success,
        "short": _short,
        "pretty": partial(json.dumps, indent=2, ensure_ascii=False),
    }
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return pages.from_string(template).render(document, sections=sorted(sections.items()))


def _short(name: str) -> str:
    """Without the module's name, which tells namesakes apart."""
    return name.rpartition("__")[2]


def _kind(schema: Json) -> Markup:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return Markup('<a href="#schema-{}">{}</a>').format(name, _short(name))
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return Markup(" or ").join(map(_kind, choices))
    if "const" in schema or "enum" in schema:
        return Markup(" or ").join(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if schema.get("items"):
        return Markup("list of {}").format(_kind(schema["items"]))
    if isinstance(values := schema.get("additionalProperties"), dict):
        return Markup("mapping to {}").format(_kind(values))
    return escape(schema.get("format") or schema.get("type", "anything"))


def _bounds(schema: Json) -> str:
    stated = {
        name: value for part in (*schema.get("anyOf", ()), schema) for name, value in part.items()
    }
    if stated.get("exclusiveMaximum") == 2**31:  # an id
        return ""
    shown = {name: json.dumps(stated[name]).removesuffix(".0") for name in stated.keys() & _BOUNDS}
    return ", ".join(words.format(shown[name]) for name, words in _BOUNDS.items() if name in shown)


def _prose(text: str) -> Markup:
    parts = enumerate(text.split("`"))
    return Markup().join(Markup("<code>{}</code>").format(p) if n % 2 else p for n, p in parts)
