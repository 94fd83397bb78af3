from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from vereda.client.archives import Archiving
from vereda.client.change import ChangeMapping
from vereda.client.comparisons import ComparisonResult
from vereda.client.connection import Connection
from vereda.client.guided import GuidedMapping
from vereda.client.objects import ObjectMapping
from vereda.client.recipes import binding, classification_body
from vereda.client.reference import ReferenceSampling
from vereda.client.results import Result, results_of
from vereda.client.samples import SampleSet
from vereda.client.scenes import Scene, SceneSources
from vereda.client.team import Teamwork
from vereda.client.templates import Templates


class Project(
    SceneSources,
    ObjectMapping,
    GuidedMapping,
    Templates,
    ReferenceSampling,
    ChangeMapping,
    Teamwork,
    Archiving,
):
    description: str
    role: str

    @classmethod
    def at(cls, api: Connection, fields: dict[str, Any]) -> Self:
        return super().at(api.under(f"projects/{fields['id']}"), fields)

    def add_samples(
        self, path: str | Path, field: str = "class", purpose: str = "training", **options: Any
    ) -> SampleSet:
        """Import a file into the first set with this purpose, "training" or "test"."""
        sets = [found for found in self.sample_sets() if found.purpose == purpose]
        into = sets[0] if sets else self.create_sample_set(purpose.capitalize(), purpose)
        return into.add(path, field, **options)

    def create_sample_set(self, name: str, purpose: str = "training") -> SampleSet:
        return SampleSet.create(self._api, name, purpose)

    def classify(self, scene: Scene | Result, method: str = "forest", **options: Any) -> Result:
        """Train on the project's samples, make the map, and wait for it.

        The options are `bands`, `area`, `samples` (a set), `name`, and the method's parameters.
        `features` are computed from the scene, such as `{"op": "glcm", "params": {"band": 4}}`.
        `layers` are other scenes or results. Both are stacked after the bands or, with
        `use_bands=False`, in their place.
        """
        return results_of(
            self._api, "classifications", classification_body(scene, method, **options)
        )[0]

    def preview(self, scene: Scene | Result, method: str = "forest", **options: Any) -> Result:
        """As `classify`, but only train. The map's `tiles` are computed as they are asked for."""
        return results_of(self._api, "previews", classification_body(scene, method, **options))[0]

    def compare(
        self,
        scene: Scene | Result,
        methods: Sequence[str | Mapping[str, Any]],
        feature_sets: Mapping[str, Mapping[str, Any]] | None = None,
        samples: SampleSet | None = None,
        test: SampleSet | None = None,
        **options: Any,
    ) -> ComparisonResult:
        """Rate every method on every feature set: on `test`, or else by cross-validation.

        A method is a name, or `{"op": name, "params": {...}}`. Each named feature set holds what
        `classify` takes: `bands`, `features`, `layers`, `use_bands`. The options are `vote`,
        `folds`, `split`, `block_px`, `buffer_px`, `seed` and `name`.
        """
        sets = [
            {**binding(scene), **chosen, "name": name}
            | {"layers": [binding(layer) for layer in chosen.get("layers", ())]}
            for name, chosen in (feature_sets or {"Bands": {}}).items()
        ]
        body = {
            "feature_sets": sets,
            "methods": [{"op": one} if isinstance(one, str) else one for one in methods],
            "sample_set_id": samples.id if samples else None,
            "test_set_id": test.id if test else None,
        }
        (made,) = self._api.run("comparisons", body | options)["results"]
        return ComparisonResult.at(self._api, made)

    def review(
        self,
        scene: Scene | Result,
        op: str,
        op_params: Mapping[str, Any] | None = None,
        method: str = "forest",
        **options: Any,
    ) -> Result:
        """Run an operation, such as "check_samples", on a preview's features, samples or model."""
        body = classification_body(scene, method, **options) | {
            "op": op,
            "op_params": op_params or {},
        }
        return results_of(self._api, "reviews", body)[0]

    def train(
        self, scenes: Sequence[Scene | Result], method: str = "forest", **options: Any
    ) -> Result:
        """Train one model on all these scenes, under the same samples. Options as in `classify`."""
        body = classification_body(scenes[0], method, **options)
        del body["area"]
        return results_of(
            self._api, "models", body | {"other_images": [*map(binding, scenes[1:])]}
        )[0]

    def import_model(self, path: str | Path, name: str | None = None) -> Result:
        """Add a file that a model's `download` wrote."""
        body = {"upload_id": self._api.upload(Path(path)), "name": name}
        return results_of(self._api, "models/imports", body)[0]

    def apply(self, model: Result, scene: Scene | Result, **options: Any) -> Result:
        """Map a scene with a model. The options are `features`, `layers`, `area` and `name`."""
        body = classification_body(scene, "", **options)
        given = {key: value for key, value in body.items() if value or key == "use_bands"}
        return results_of(self._api, f"models/{model.id}/maps", given)[0]

    def scenes(self) -> list[Scene]:
        return [Scene.at(self._api, found) for found in self._api.items("scenes")]

    def sample_sets(self) -> list[SampleSet]:
        return [SampleSet.at(self._api, found) for found in self._api.items("sample-sets")]

    def classes(self) -> list[dict[str, Any]]:
        return self._api.items("classes")

    def import_legend(self, path: str | Path, encoding: str | None = None) -> None:
        """Add the classes of a CSV, XLSX or QGIS style, and update those of the same name."""
        body = {"upload_id": self._api.upload(Path(path)), "encoding": encoding}
        self._api.run("legend/imports", body)

    def add_legend_preset(self, name: str) -> None:
        """Add the classes of a published legend: "urban-rural" or "cerrado"."""
        self._api.send("POST", f"legend/presets/{name}")

    def download_legend(self, path: str | Path) -> Path:
        """As .csv, or as a QGIS style, .qml."""
        return self._api.download("legend/export", Path(path), format=Path(path).suffix[1:].lower())

    def results(self, kind: str | None = None) -> list[Result]:
        return [Result.at(self._api, found) for found in self._api.items("results", kind=kind)]

    def result(self, result_id: int) -> Result:
        return Result.at(self._api, self._api.get(f"results/{result_id}"))

    def delete(self) -> None:
        self._api.send("DELETE", "")
