"""One reference sample: label it, and estimate from it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field

from vereda.client.connection import Resource
from vereda.client.results import Result
from vereda.client.samples import upload_with_sidecars
from vereda.errors import UnsuitableInput, listing

if TYPE_CHECKING:
    from vereda.assess.estimate import Estimate
    from vereda.assess.map_differences import MapDifferences


class ReferenceSample(Resource):
    """A labeller gets None for `map_id`, `design` and `progress`."""

    size: int
    to_do: int
    classes: list[dict[str, Any]]
    map_id: int | None
    design: dict[str, Any] | None
    progress: dict[str, Any] | None
    notes: list[str] = Field(default_factory=list)
    """What the last import repaired or replaced."""

    @property
    def _path(self) -> str:
        return f"reference-samples/{self.id}"

    def refreshed(self) -> "ReferenceSample":
        return self.at(self._api, self._api.get(self._path))

    def points(self, which: str = "mine") -> list[dict[str, Any]]:
        """Each has a `number`, `lon`, `lat` and `labels`. Editors may ask "doubtful" or "all"."""
        return self._api.items(f"{self._path}/points", which=which)

    def label(self, number: int, name: str | int | None, note: str = "") -> None:
        """Give a point a class, by name or code. None is unsure."""
        body = {"code": self._code(name), "note": note}
        self._api.send("PUT", f"{self._path}/points/{number}/label", body)

    def settle(self, number: int, name: str | int | None, note: str = "") -> None:
        """Overrule a point's labels."""
        body = {"code": self._code(name), "note": note}
        self._api.send("PUT", f"{self._path}/points/{number}/settlement", body)

    def share_out(self, user_names: Sequence[str], twice: float = 0) -> "ReferenceSample":
        """Deal the points among these members. Two of them label the share `twice`."""
        ids = {one["name"].casefold(): one["user_id"] for one in self._api.items("members")}
        if strangers := [name for name in user_names if name.casefold() not in ids]:
            raise UnsuitableInput(f"The project has no member {listing(strangers)}.")
        body = {"user_ids": [ids[name.casefold()] for name in user_names], "twice": twice}
        return self.at(self._api, self._api.send("PUT", f"{self._path}/assignments", body))

    def add_classes(self, *names: str) -> "ReferenceSample":
        return self.at(self._api, self._api.send("PATCH", self._path, {"add_classes": names}))

    def download(self, path: str | Path, revealed: bool = False) -> Path:
        """The points, in the suffix's format, with labels and strata only if `revealed`.

        A .json file holds the design with its labels, for `vereda assess --design`.
        """
        query = {"format": Path(path).suffix[1:].lower(), "revealed": revealed}
        return self._api.download(f"{self._path}/export", Path(path), **query)

    def import_labels(
        self, path: str | Path, field: str = "class", **options: Any
    ) -> "ReferenceSample":
        """Read labels from a file of the points. The options are those of `SampleSet.add`."""
        uploads = upload_with_sidecars(self._api, path)
        body = {"upload_ids": uploads, "field": field} | options
        notes = self._api.run(f"{self._path}/imports", body)["outcome"]["notes"]
        return self.refreshed().model_copy(update={"notes": notes})

    def estimate(self, class_map: Result | None = None) -> "Estimate":
        """Accuracy and areas of the sampled map, or of any other map of its ground."""
        from vereda.assess.estimate import Estimate

        job = self._api.run(f"{self._path}/estimates", {"map_id": class_map and class_map.id})
        return Estimate.model_validate(job["results"][0]["table"])

    def compare(self, *maps: Result) -> "MapDifferences":
        """Test whether the maps differ in overall accuracy."""
        from vereda.assess.map_differences import MapDifferences

        job = self._api.run(f"{self._path}/differences", {"map_ids": [one.id for one in maps]})
        return MapDifferences.model_validate(job["results"][0]["table"])

    def delete(self) -> None:
        self._api.send("DELETE", self._path)

    def _code(self, name: str | int | None) -> int | None:
        if not isinstance(name, str):
            return None if name is None else int(name)
        codes: Mapping[str, int] = {one["name"].casefold(): one["code"] for one in self.classes}
        if name.casefold() not in codes:
            known = listing((one["name"] for one in self.classes), 30)
            raise UnsuitableInput(f"{self.name} has no class '{name}'. It has {known}.")
        return codes[name.casefold()]
