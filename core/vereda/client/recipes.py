"""Run recipes in a project."""

from collections.abc import Mapping, Sequence
from typing import Any

from vereda.client.connection import Resource
from vereda.client.reference_samples import ReferenceSample
from vereda.client.results import Result, results_of
from vereda.client.samples import SampleSet
from vereda.client.scenes import Scene

Input = Scene | Result | SampleSet | ReferenceSample | Mapping[str, Any]
"""The last is a GeoJSON geometry. Anything with `__geo_interface__` will do too."""


class Recipes(Resource):
    def run(
        self,
        recipe: Mapping[str, Any],
        inputs: Mapping[str, Input],
        name: str | None = None,
        live: bool = False,
    ) -> dict[str, Result]:
        """Run any recipe and wait. Returns each output's result."""
        bindings = {input_name: binding(given) for input_name, given in inputs.items()}
        body = {"recipe": recipe, "inputs": bindings, "name": name, "live": live}
        return {result.step: result for result in results_of(self._api, "jobs", body)}


def binding(given: Input) -> dict[str, Any]:
    match given:
        case Scene():
            return {"scene_id": given.id}
        case Result():
            return {"result_id": given.id}
        case SampleSet():
            return {"sample_set_id": given.id}
        case ReferenceSample():
            return {"reference_sample_id": given.id}
    return {"geometry": getattr(given, "__geo_interface__", given)}


def classification_body(
    scene: Scene | Result,
    method: str,
    bands: Sequence[int | str] | None = None,
    area: Any = None,
    samples: SampleSet | None = None,
    name: str | None = None,
    features: Sequence[Mapping[str, Any]] = (),
    layers: Sequence[Scene | Result] = (),
    use_bands: bool = True,
    **params: Any,
) -> dict[str, Any]:
    return binding(scene) | {
        "method": method,
        "params": params,
        "bands": bands and list(bands),
        "use_bands": use_bands,
        "features": [dict(feature) for feature in features],
        "layers": [binding(layer) for layer in layers],
        "area": None if area is None else binding(area)["geometry"],
        "sample_set_id": samples.id if samples else None,
        "name": name,
    }
