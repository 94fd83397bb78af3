"""What scenes and raster results share: tiles, pixels and a map in notebooks."""

from typing import TYPE_CHECKING, Any

from vereda.client.connection import Resource
from vereda.errors import UnsuitableInput

if TYPE_CHECKING:
    import folium


class Layered(Resource):
    layer: str | None
    bounds: list[float] | None

    @property
    def tiles(self) -> str:
        """A full {z}/{x}/{y} address, signed for this layer alone and valid for a week."""
        address: str = self.tilejson()["tiles"][0]
        return address

    def tilejson(self, bands: list[int | str] | None = None) -> dict[str, Any]:
        return self._ask("tilejson", bands=bands and ",".join(map(str, bands)))

    def pixel(self, lon: float, lat: float) -> dict[str, Any]:
        return self._ask("pixel", lon=lon, lat=lat)

    def region(self, lon: float, lat: float, **options: float) -> dict[str, Any]:
        """The similar pixels around a place. The options are `tolerance` and `radius_px`."""
        return self._ask("region", lon=lon, lat=lat, **options)

    def map(self) -> "folium.Map":
        from vereda.client.notebook import layer_map

        return layer_map(self.tilejson(), self._legend(), self._api.server)

    def _repr_html_(self) -> str | None:
        return self.map()._repr_html_() if self.layer else None

    def _legend(self) -> list[tuple[str, str]]:
        """Each class's name and colour."""
        return []

    def _ask(self, what: str, **query: Any) -> dict[str, Any]:
        if self.layer is None:
            raise UnsuitableInput(f"{self.name} is not an image or a map.")
        answer: dict[str, Any] = self._api.get(f"layers/{self.layer}/{what}", **query)
        return answer
