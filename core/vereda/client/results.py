from pathlib import Path
from typing import TYPE_CHECKING, Any

from vereda.client.layers import Layered
from vereda.client.samples import SampleSet
from vereda.errors import UnsuitableInput

if TYPE_CHECKING:
    from vereda.assess.accuracy import Accuracy
    from vereda.assess.areas import Areas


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

    def delete(self) -> None:
        self._api.send("DELETE", f"results/{self.id}")

    def _legend(self) -> list[tuple[str, str]]:
        return [(entry["name"], entry["colour"]) for entry in self.legend or []]
