from pathlib import Path
from typing import TYPE_CHECKING, Any

from vereda.client.layers import Layered
from vereda.client.samples import SampleSet
from vereda.errors import UnsuitableInput

if TYPE_CHECKING:
    from vereda.assess.accuracy import Accuracy
    from vereda.assess.areas import Areas
    from vereda.classify.details import ModelDetails


class Result(Layered):
    kind: str
    step: str
    live: bool
    stale: bool
    legend: list[dict[str, Any]] | None
    table: dict[str, Any] | None
    notes: list[str]
    recipe: dict[str, Any]

    def assess(
        self, reference: str | Path | SampleSet | None = None, field: str = "class"
    ) -> "Accuracy":
        """The error matrix on a file or a set of test samples.

        A file becomes a test set of the project. With neither, the project's test sets are used
        or, if it has none, cross-validation. `basis` says which.
        """
        from vereda.assess.accuracy import Accuracy

        if isinstance(reference, str | Path):
            test = SampleSet.create(self._api, Path(reference).name, "test")
            reference = test.add(reference, field)
        body = {"sample_set_id": reference.id if reference else None}
        (made,) = self._api.run(f"results/{self.id}/assessments", body)["results"]
        return Accuracy.model_validate(made["table"])

    def areas(self) -> "Areas":
        from vereda.assess.areas import Areas

        for found in self._api.items("results", parent_id=self.id):
            if found["table"]["type"] == "areas":
                return Areas.model_validate(found["table"])
        raise UnsuitableInput(f"{self.name} has no areas. Run the operation `areas` on it.")

    def download(self, path: str | Path) -> Path:
        """Save it in the format of the name's ending. A map's sidecars are written beside it."""
        target = Path(path)
        wanted = target.suffix.lower().removeprefix(".").replace("tiff", "tif")
        self._api.download(f"results/{self.id}/download", target, format=wanted)
        if self.legend and wanted == "tif":
            from vereda.engine import Legend
            from vereda.formats.sidecars import write_sidecars

            write_sidecars(target, Legend.model_validate({"classes": self.legend}))
        return target

    def revise(self, **params: dict[str, Any]) -> "Result":
        """Run the recipe again with other parameters, by step: `revise(map={"sigma": 2})`."""
        job = self._api.run(f"results/{self.id}/revisions", {"params": params})
        return Result.at(self._api, job["results"][0])

    def derive(self, op: str, name: str | None = None, **params: Any) -> "Result":
        """Run an operation on this map or on its model, and wait.

        For example `derive("majority", window=5)`, `derive("confidence")` or
        `derive("save_model", name="2024")`.
        """
        from vereda.engine.registry import find_operation

        operation, parts = find_operation(op), {"model": "model", "image": "features"}
        ports = [name for name, port in operation.ports().items() if not port.optional]
        steps = [{"id": op, "op": op, "inputs": {port: port for port in ports}, "params": params}]
        if operation.output_kind() == "map":
            steps.append({"id": "areas", "op": "areas", "inputs": {"map": op}})
        body = {
            "recipe": {"steps": steps, "outputs": [step["id"] for step in steps]},
            "inputs": {port: {"result_id": self.id, "part": parts.get(port)} for port in ports},
            "name": name,
        }
        return Result.at(self._api, self._api.run("jobs", body)["results"][0])

    def model_details(self) -> "ModelDetails":
        """The rules, learning curve and so on of this model, or of the one that made this map."""
        from vereda.classify.details import ModelDetails

        return ModelDetails.model_validate(self._api.get(f"results/{self.id}/model"))

    def delete(self) -> None:
        self._api.send("DELETE", f"results/{self.id}")

    def _legend(self) -> list[tuple[str, str]]:
        return [(entry["name"], entry["colour"]) for entry in self.legend or []]
