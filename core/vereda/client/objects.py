"""Segment a scene, and classify and export its objects."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vereda.client.recipes import Recipes, binding, classification_body
from vereda.client.results import Result, results_of
from vereda.client.scenes import Scene
from vereda.errors import UnsuitableInput


class ObjectMapping(Recipes):
    def segment(self, scene: Scene | Result, name: str | None = None, **params: Any) -> Result:
        """Divide a scene into segments, and wait. The parameters are those of `segment`.

        With `bbox=(west, south, east, north)`, only that view is segmented, as a preview.
        """
        live = "bbox" in params
        op = "segment_view" if live else "segment"
        step = {"id": "segments", "op": op, "inputs": {"image": "scene"}, "params": params}
        recipe = {"steps": [step], "outputs": ["segments"]}
        name = name or (None if live else "Segments")
        return self.run(recipe, {"scene": scene}, name, live)["segments"]

    def classify_objects(
        self,
        scene: Scene | Result,
        segments: Result,
        way: str = "means",
        method: str = "forest",
        attributes: Sequence[str] | None = None,
        **options: Any,
    ) -> Result:
        """Map one class in each segment: by "means", by "majority" or on the attribute "table".

        `attributes` are the table's columns. The other options are those of `classify`.
        """
        body = classification_body(scene, method, **options) | {
            "segments_id": segments.id,
            "way": way,
        }
        if attributes is not None:
            body["attributes"] = {"attributes": list(attributes)}
        return results_of(self._api, "object-classifications", body)[0]

    def segment_at(self, segments: Result, lon: float, lat: float) -> Mapping[str, Any]:
        """The segment at a place, as a GeoJSON geometry."""
        found = self._api.get(f"layers/{segments.layer}/segment", lon=lon, lat=lat)
        return dict(found["geometry"])

    def export_objects(
        self,
        segments: Result,
        path: str | Path,
        class_map: Result | None = None,
        image: Scene | Result | None = None,
        layers: Sequence[Scene | Result] = (),
    ) -> Path:
        """Save the segments as a GeoPackage, with their attributes and their class on a map.

        The attributes describe `image`, by default the segmented one. `layers` add their means.
        """
        if Path(path).suffix.lower() != ".gpkg":
            raise UnsuitableInput("Objects are saved as a GeoPackage. End the name with .gpkg.")
        body = {
            "map_id": class_map and class_map.id,
            "image": image and binding(image),
            "layers": [binding(layer) for layer in layers],
        }
        job = self._api.run(f"results/{segments.id}/object-exports", body)
        return self._api.download(f"object-exports/{job['id']}", Path(path))
