from pathlib import Path
from typing import Any

from pydantic import Field

from vereda.client.connection import Connection, Resource

_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")


class SampleSet(Resource):
    purpose: str
    sample_count: int
    notes: list[str] = Field(default_factory=list)
    """What the last import repaired or left out."""

    @classmethod
    def create(cls, api: Connection, name: str, purpose: str) -> "SampleSet":
        return cls.at(api, api.send("POST", "sample-sets", {"name": name, "purpose": purpose}))

    def add(self, path: str | Path, field: str = "class", **options: Any) -> "SampleSet":
        """Import a file's features. Returns the set as it now is.

        The options are `layers`, `crs`, `encoding`, a table's columns `x` and `y`, and `mapping`,
        from a value of the field to a class's code or name, or to None to leave it out.
        """
        uploads = upload_with_sidecars(self._api, path)
        body = {"upload_ids": uploads, "field": field} | options
        outcome = self._api.run(f"sample-sets/{self.id}/imports", body)["outcome"]
        count = self.sample_count + outcome["imported"]
        return self.model_copy(update={"sample_count": count, "notes": outcome["notes"]})

    def download(self, path: str | Path, like: Resource | None = None) -> Path:
        """The suffix picks the format. A .tif is a class raster on the grid of the scene `like`."""
        query = {"format": Path(path).suffix[1:].lower()} | ({"scene_id": like.id} if like else {})
        return self._api.download(f"sample-sets/{self.id}/export", Path(path), **query)

    def features(self) -> list[dict[str, object]]:
        """The samples as GeoJSON features."""
        return self._api.items("samples", set_id=self.id)


def with_sidecars(path: Path) -> list[Path]:
    if path.suffix.lower() != ".shp":
        return [path]
    beside = (other for other in path.parent.iterdir() if other.stem == path.stem)
    return sorted({path, *(other for other in beside if other.suffix.lower() in _SHAPEFILE_PARTS)})


def upload_with_sidecars(api: Connection, path: str | Path) -> list[int]:
    return [api.upload(part) for part in with_sidecars(Path(path))]
