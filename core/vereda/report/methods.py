"""The methods paragraph, written from a recipe and its operations' declarations."""

import re
from collections import Counter
from typing import Any

import numpy as np
import shapely

from vereda.engine import Model, Raster, Samples
from vereda.engine.grid import crs_name
from vereda.engine.ground import Ground
from vereda.engine.operation import Operation, Value
from vereda.engine.recipe import Recipe, Step
from vereda.engine.reference import ReferenceSample
from vereda.engine.registry import find_operation
from vereda.errors import counted, listing
from vereda.report.content import Report

_SURNAME = r"[A-Z]\w*[a-zà-ÿ](?:-[A-Z]\w+)?"
_CITATION = re.compile(
    rf"({_SURNAME}(?:(?:, {_SURNAME})* (?:and|&) {_SURNAME}| et al\.)?)(?:'s)?"
    r"(?: \(((?:19|20)\d\d)\)| ((?:19|20)\d\d)(?=[);,]))"
)
_LONGEST_VALUE = 120


def citations(operation: type[Operation]) -> list[str]:
    """The works that its docstring names, as "Breiman (2001)" or "(Breiman 2001)"."""
    described = operation.describe()
    found = _CITATION.findall(f"{described.summary} {described.description}")
    return list(dict.fromkeys(f"{authors} {year or other}" for authors, year, other in found))


def text(report: Report) -> str:
    """Three paragraphs: the data, the steps that made the map, and those that measured it."""
    labels = {name: f"“{source.name}”" for name, source in report.sources.items()}
    data = [f"{labels[name]} ({describe(one.value)})" for name, one in report.sources.items()]
    opening = (
        f"The analysis was made with {report.software}. "
        f"Its data were {listing(dict.fromkeys(data), len(data))}."
    )
    steps, sentences = report.recipe.steps, []
    for number, step in enumerate(steps, 1):
        described = step.operation.describe()
        cited = "; ".join(citations(type(step.operation)))
        method = described.title + (f" (see {cited})" if cited else "")
        purpose = described.summary[0].lower() + described.summary[1:].removesuffix(".")
        sentences.append(
            f"In step {number}, {method} was run on {_inputs(step, labels)} to {purpose}"
            + (f" ({settings})." if (settings := _parameters(step)) else ".")
        )
        labels[step.id] = f"the {described.output} of step {number}"
    maps = [n for n, step in enumerate(steps, 1) if step.operation.output_kind() == "map"]
    mapped = max(maps, default=0)
    paragraphs = opening, " ".join(sentences[:mapped]), " ".join(sentences[mapped:])
    return "\n\n".join(filter(None, paragraphs))


def describe(value: Value) -> str:
    """What a reader needs to know of an input, without its places."""
    if isinstance(value, Raster):
        return _raster(value)
    if isinstance(value, ReferenceSample):
        return value.design.describe()
    if isinstance(value, Model):
        pixels = counted(sum(value.info.training_pixels), "pixel")
        return f"a {find_operation(value.info.method).title} model, trained earlier on {pixels}"
    geometries = getattr(value, "geometries", np.empty(0, object))
    sizes = np.bincount(shapely.get_dimensions(geometries).clip(0), minlength=3).tolist()
    nouns = zip(sizes, ("point", "line", "polygon"), strict=True)
    shapes = listing(counted(size, noun) for size, noun in nouns if size) or "no shapes"
    if isinstance(value, Samples):
        return f"{shapes} with {counted(len(np.unique(value.codes)), 'label')}"
    return shapes


def without_repeats(recipe: Recipe, input_keys: dict[str, str]) -> Recipe:
    """One step or input for each that computes or holds the same thing."""
    keys, first = recipe.keys(input_keys), dict[str, str]()
    names = {name: first.setdefault(key, name) for name, key in keys.items()}
    steps = tuple(
        Step(
            id=step.id,
            op=step.op,
            inputs={port: [names[n] for n in step.sources(port)] for port in step.inputs},
            params=step.params,
        )
        for step in recipe.steps
        if names[step.id] == step.id
    )
    return Recipe(steps=steps, outputs=tuple(dict.fromkeys(names[n] for n in recipe.outputs)))


def _inputs(step: Step, labels: dict[str, str]) -> str:
    """Where two inputs are of one kind, their parts are named too."""
    ports = step.operation.ports()
    given = {port: step.sources(port) for port in ports if step.sources(port)}
    kinds = Counter(ports[port].kind.replace("shapes", "samples") for port in given)
    return listing(
        listing((labels[name] for name in names), 30)
        + (f" (as {port})" if kinds[ports[port].kind.replace("shapes", "samples")] > 1 else "")
        for port, names in given.items()
    )


def _parameters(step: Step) -> str:
    """Every parameter that has a value, defaults among them."""
    values = step.operation.model_dump(mode="json")
    texts = {name: _plain(value) for name, value in values.items() if value not in (None, [], {})}
    return "; ".join(
        f"{name} = {value if len(value) <= _LONGEST_VALUE else 'see the recipe'}"
        for name, value in texts.items()
    )


def _raster(raster: Raster) -> str:
    grid, taken, legend = raster.grid, raster.info.acquisition, raster.info.legend
    dates = sorted(
        {band.date for band in raster.bands if band.date} or {taken.date} - {None}, key=str
    )
    holds = counted(len(raster.bands), "band")
    if legend is not None:
        holds = f"a map of {counted(len(legend.classes), 'class', 'classes')}"
    size = f"{grid.width:,} by {grid.height:,} pixels of {Ground(grid).pixel_width_m:.3g} m"
    span = " to ".join(map(str, dict.fromkeys([*dates[:1], *dates[-1:]])))
    return ", ".join(filter(None, [taken.sensor, span, holds, size, crs_name(grid.crs)]))


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, list):
        return ", ".join(map(_plain, value))
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_plain(item)}" for key, item in value.items())
    return "none" if value is None else str(value)
