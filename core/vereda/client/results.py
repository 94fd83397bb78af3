import hashlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vereda.client.connection import Connection
from vereda.client.layers import Layered
from vereda.client.samples import SampleSet, with_sidecars
from vereda.errors import UnsuitableInput, VeredaError

if TYPE_CHECKING:
    from vereda.assess.accuracy import Accuracy
    from vereda.assess.areas import Areas
    from vereda.assess.change import ChangeMatrix
    from vereda.assess.error_patterns import ErrorPatterns
    from vereda.assess.zone_estimates import ZoneEstimates
    from vereda.assess.zones import ZoneAreas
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

        A file becomes a test set of the project, once. With neither, the project's test sets are
        used or, if it has none, cross-validation. `basis` says which.
        """
        from vereda.assess.accuracy import Accuracy

        if isinstance(reference, str | Path):
            reference = self._test_set(Path(reference), field)
        body = {"sample_set_id": reference.id if reference else None}
        return Accuracy.model_validate(self._made("assessments", body)[0].table)

    def areas(self) -> "Areas":
        from vereda.assess.areas import Areas

        return Areas.model_validate(self._table("areas", "Run the operation `areas` on it."))

    def change_matrix(self) -> "ChangeMatrix":
        """Hectares from each class to each other, of a map that `Project.change` made."""
        from vereda.assess.change import ChangeMatrix

        return ChangeMatrix.model_validate(self._table("change_matrix", "It is not a change map."))

    def zone_areas(self, zones: "Result") -> "ZoneAreas":
        """The hectares of each class in each of the zones that `Project.add_zones` gave."""
        from vereda.assess.zones import ZoneAreas

        return ZoneAreas.model_validate(self._made("zone-areas", {"zones_id": zones.id})[0].table)

    def zone_estimates(self, zones: "Result") -> "ZoneEstimates":
        """The same corrected, with intervals, by the labels of the map's newest estimate."""
        from vereda.assess.zone_estimates import ZoneEstimates

        _, *estimated = self._made("zone-areas", {"zones_id": zones.id})
        if not estimated:
            raise UnsuitableInput(f"{self.name} has no estimate. Label a reference sample first.")
        return ZoneEstimates.model_validate(estimated[0].table)

    def find_errors(
        self, zones: "Result | None" = None, bandwidth_m: float | None = None
    ) -> tuple["ErrorPatterns", "Result | None"]:
        """Where an assessed map is wrong: a table, and a layer of local accuracy.

        A project that is past its storage quota gets None for the layer.
        """
        from vereda.assess.error_patterns import ErrorPatterns

        body = {"zones_id": zones.id if zones else None, "bandwidth_m": bandwidth_m}
        table, *layers = self._made("errors", body)
        return ErrorPatterns.model_validate(table.table), next(iter(layers), None)

    def report(self, path: str | Path) -> Path:
        """Save a map's report: .html, .xlsx, .zip (CSV tables), .png or .gpkg (polygons)."""
        body = {"format": Path(path).suffix[1:].lower()}
        job = self._api.run(f"results/{self.id}/reports", body)
        return self._api.download(job["outcome"]["download"], Path(path))

    def publish(self) -> str:
        """Publish the report as it is now, and return the link, which anyone can open."""
        self._api.run(f"results/{self.id}/publication")
        return str(self._api.get(f"results/{self.id}/publication")["url"])

    def withdraw(self) -> None:
        """End the published link for good."""
        self._api.send("DELETE", f"results/{self.id}/publication")

    def download(self, path: str | Path) -> Path:
        """Save it in the format of the name's ending. A map's sidecars are written beside it."""
        target = Path(path)
        wanted = target.suffix.lower().removeprefix(".").replace("tiff", "tif")
        if self.kind == "map" and wanted in ("html", "xlsx", "png", "gpkg"):
            return self.report(target)
        self._api.download(f"results/{self.id}/download", target, format=wanted)
        if self.legend and wanted == "tif":
            from vereda.engine import Legend
            from vereda.formats.sidecars import write_sidecars

            write_sidecars(target, Legend.model_validate({"classes": self.legend}))
        return target

    def revise(self, **params: dict[str, Any]) -> "Result":
        """Run the recipe again with other parameters, by step: `revise(map={"sigma": 2})`."""
        return self._made("revisions", {"params": params})[0]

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
        return results_of(self._api, "jobs", body)[0]

    def model_details(self) -> "ModelDetails":
        """The rules, learning curve and so on of this model, or of the one that made this map."""
        from vereda.classify.details import ModelDetails

        return ModelDetails.model_validate(self._api.get(f"results/{self.id}/model"))

    def delete(self) -> None:
        self._api.send("DELETE", f"results/{self.id}")

    def _made(self, action: str, body: dict[str, Any]) -> list["Result"]:
        return results_of(self._api, f"results/{self.id}/{action}", body)

    def _table(self, kind: str, remedy: str) -> dict[str, Any]:
        for found in self._api.items("results", kind="table", parent_id=self.id):
            if found["table"]["type"] == kind:
                return dict(found["table"])
        raise UnsuitableInput(f"{self.name} has no {kind.replace('_', ' ')}. {remedy}")

    def _test_set(self, path: Path, field: str) -> SampleSet:
        """The set that holds just this file. Its name marks the content and the set's revision."""
        content = hashlib.sha256(field.encode())
        for part in with_sidecars(path):
            with part.open("rb") as file:
                content.update(hashlib.file_digest(file, "sha256").digest())

        def name(found: dict[str, Any]) -> str:
            mark = hashlib.sha256(content.digest() + str(found["revision"]).encode()).hexdigest()
            return f"{path.name[:180]} ({mark[:8]})"

        for found in self._api.items("sample-sets"):
            if found["purpose"] == "test" and found["name"] == name(found):
                return SampleSet.at(self._api, found)
        test = SampleSet.create(self._api, path.name[:180], "test")
        try:
            test.add(path, field)
        except BaseException:
            with suppress(VeredaError):  # the import's own error says more
                self._api.send("DELETE", f"sample-sets/{test.id}")
            raise
        filled = next(one for one in self._api.items("sample-sets") if one["id"] == test.id)
        marked = self._api.send("PATCH", f"sample-sets/{test.id}", {"name": name(filled)})
        return SampleSet.at(self._api, marked)

    def _legend(self) -> list[tuple[str, str]]:
        return [(entry["name"], entry["colour"]) for entry in self.legend or []]


def results_of(api: Connection, path: str, body: dict[str, Any]) -> list[Result]:
    """Start a job, and wait for what it makes."""
    return [Result.at(api, made) for made in api.run(path, body)["results"]]
