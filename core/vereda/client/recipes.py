"""Run recipes in a project."""

from collections.abc import Mapping
from typing import Any

from vereda.client.connection import Resource
from vereda.client.reference_samples import ReferenceSample
from vereda.client.results import Result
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
        return {result.step: result for result in self._results("jobs", body)}

    def _results(self, path: str, body: dict[str, Any]) -> list[Result]:
        return [Result.at(self._api, made) for made in self._api.run(path, body)["results"]]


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
