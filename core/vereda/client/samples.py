from pathlib import Path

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

    def add(self, path: str | Path, field: str = "class", crs: str | None = None) -> "SampleSet":
        """Import a file's features. Returns the set as it now is."""
        uploads = [self._api.upload(part) for part in _with_sidecars(Path(path))]
        body = {"upload_ids": uploads, "field": field, "crs": crs}
        outcome = self._api.run(f"sample-sets/{self.id}/imports", body)["outcome"]
        count = self.sample_count + outcome["imported"]
        return self.model_copy(update={"sample_count": count, "notes": outcome["notes"]})

    def features(self) -> list[dict[str, object]]:
        """The samples as GeoJSON features."""
        return self._api.items("samples", set_id=self.id)


def _with_sidecars(path: Path) -> list[Path]:
    if path.suffix.lower() != ".shp":
        return [path]
    beside = (other for other in path.parent.iterdir() if other.stem == path.stem)
    return sorted({path, *(other for other in beside if other.suffix.lower() in _SHAPEFILE_PARTS)})
