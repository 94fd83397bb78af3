import datetime
from typing import Any

from vereda.client.layers import Layered


class Scene(Layered):
    date: datetime.date | None
    crs: str
    width: int
    height: int
    bands: list[dict[str, Any]]
    notes: list[str]

    def set_roles(self, *roles: str | None) -> "Scene":
        """Give each band, in order, its role: "blue", "nir" and so on. Returns the new state."""
        bands = [band | {"role": role} for band, role in zip(self.bands, roles, strict=True)]
        return Scene.at(self._api, self._api.send("PATCH", f"scenes/{self.id}", {"bands": bands}))

    def delete(self) -> None:
        self._api.send("DELETE", f"scenes/{self.id}")
