import datetime
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vereda.client.connection import Resource
from vereda.client.layers import Layered


class Scene(Layered):
    date: datetime.date | None
    crs: str
    width: int
    height: int
    bands: list[dict[str, Any]]
    acquisition: dict[str, Any]
    mask_clouds: bool | None
    border: float | None
    proposed_border: float | None
    notes: list[str]

    def set_roles(self, *roles: str | None) -> "Scene":
        """Give each band, in order, its role: "blue", "nir" and so on. Returns the new state."""
        bands = [band | {"role": role} for band, role in zip(self.bands, roles, strict=True)]
        return self.change(bands=bands)

    def change(self, **changes: Any) -> "Scene":
        """Set `name`, `date`, `bands`, `acquisition`, `sensor`, `mask_clouds` or `border`."""
        if isinstance(changes.get("date"), datetime.date):
            changes["date"] = changes["date"].isoformat()
        return Scene.at(self._api, self._api.send("PATCH", f"scenes/{self.id}", changes))

    def delete(self) -> None:
        self._api.send("DELETE", f"scenes/{self.id}")


class SceneSources(Resource):
    """A project's ways of getting imagery.

    The options are `name`, `crs`, `sensor`, `pixel_size`, `nodata`, `keep_clouds`, `keep_border`.
    """

    def add_scene(self, *paths: str | Path, **options: Any) -> Scene:
        """As `add_scenes`, for the first scene. A product's pan band is a second one."""
        return self.add_scenes(*paths, **options)[0]

    def add_scenes(self, *paths: str | Path, **options: Any) -> list[Scene]:
        """Upload images with their sidecars, archives, or the product of an MTL file or folder."""
        from vereda.formats.companions import with_companions

        uploads = [self._api.upload(path) for path in with_companions([*map(Path, paths)])]
        return self._imported("scenes", {"upload_ids": uploads} | options)

    def add_server_files(self, *paths: str, **options: Any) -> list[Scene]:
        """For administrators: files or folders within the server's import folder."""
        return self._imported("scene-sources/folder/import", {"paths": paths} | options)

    def search_stac(
        self,
        catalogue: str,
        collection: str,
        bounds: Sequence[float],
        start: str | datetime.date | None = None,
        end: str | datetime.date | None = None,
        max_cloud_percent: float = 100,
    ) -> list[dict[str, Any]]:
        """The items over `bounds` (west, south, east, north), each ready for `add_stac_item`."""
        where = {"catalogue": catalogue, "collection": collection, "bounds": list(bounds)}
        when = {"start": start and str(start), "end": end and str(end)}
        body = where | when | {"max_cloud_percent": max_cloud_percent}
        found = self._api.send("POST", "scene-sources/stac/search", body)["items"]
        return [item | where for item in found]

    def add_stac_item(self, item: dict[str, Any], **options: Any) -> Scene:
        """Fetch the searched area of an item that `search_stac` found."""
        where = {name: item[name] for name in ("catalogue", "collection", "bounds")}
        body = where | {"item": item["id"]} | options
        return self._imported("scene-sources/stac/import", body)[0]

    def _imported(self, path: str, body: dict[str, Any]) -> list[Scene]:
        made = self._api.run(path, body)["outcome"]["scene_ids"]
        return [Scene.at(self._api, self._api.get(f"scenes/{scene_id}")) for scene_id in made]
