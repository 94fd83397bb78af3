"""Design and draw a project's reference samples."""

from typing import Any

from vereda.client.connection import Resource
from vereda.client.reference_samples import ReferenceSample
from vereda.client.results import Result


class ReferenceSampling(Resource):
    def plan_reference(self, class_map: Result, **design: Any) -> list[dict[str, Any]]:
        """The points that `draw_reference` would put in each class, without drawing them."""
        body = {"map_id": class_map.id} | design
        return list(self._api.send("POST", "reference-samples/allocation", body))

    def draw_reference(
        self, class_map: Result, method: str = "stratified", **design: Any
    ) -> ReferenceSample:
        """Draw a "stratified", "simple" or "systematic" sample of a map's pixels.

        The options are `size`, or `target_standard_error` with `expected_accuracy` and
        `expected_by_class`; `allocation`, `floor` and `seed`; `name` and `instructions`; and
        `classes`, "map" or "project".
        """
        body = {"map_id": class_map.id, "method": method} | design
        drawn = self._api.run("reference-samples", body)["outcome"]["reference_sample_id"]
        return ReferenceSample.at(self._api, self._api.get(f"reference-samples/{drawn}"))

    def reference_samples(self) -> list[ReferenceSample]:
        return [ReferenceSample.at(self._api, one) for one in self._api.items("reference-samples")]
