"""Find items by area, date and cloud cover."""

import datetime
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from urllib.parse import urljoin

import requests
from pydantic import BaseModel, Field, ValidationError

from vereda.errors import UnreadableFile, UnsuitableInput
from vereda.formats.stac.network import fetch, listed_session

MAX_ITEMS = 100
_MAX_PAGES = 20
Box = Sequence[float]
"""West, south, east and north, in degrees."""


class Item(BaseModel):
    """The part of a STAC item that an import needs."""

    id: str
    collection: str = ""
    bbox: list[float] | None = None
    properties: dict[str, Any]
    assets: dict[str, dict[str, Any]]
    links: list[dict[str, Any]] = Field(default_factory=list)

    @property
    def date(self) -> datetime.date | None:
        moment = self.properties.get("datetime") or self.properties.get("start_datetime")
        try:
            return datetime.date.fromisoformat(str(moment)[:10])
        except ValueError:
            return None

    @property
    def cloud_percent(self) -> float | None:
        cover = self.properties.get("eo:cloud_cover")
        return float(cover) if isinstance(cover, int | float) else None

    def address(self, asset: str) -> str:
        own = next((link.get("href") for link in self.links if link.get("rel") == "self"), "")
        return urljoin(str(own), str(self.assets[asset].get("href")))


class Catalogue:
    """A STAC API. Nothing is requested from any host but its own and `asset_hosts`."""

    def __init__(self, address: str, asset_hosts: Sequence[str] = ()) -> None:
        self.address, self.session = address, listed_session([address, *asset_hosts])

    def collections(self) -> dict[str, str]:
        """Each collection's title, by its id."""
        try:
            pages = self._client().collection_search(limit=500).pages_as_dicts()
            return {
                str(found["id"]): str(found.get("title") or found["id"])
                for page in islice(pages, _MAX_PAGES)
                for found in page["collections"]
            }
        except _faults() as error:
            raise self._not_stac() from error

    def search(
        self,
        collection: str,
        area: Box,
        start: datetime.date | None = None,
        end: datetime.date | None = None,
        max_cloud_percent: float = 100,
    ) -> list[Item]:
        """Up to `MAX_ITEMS` items, newest first. Those without cloud cover, as radar, all pass."""
        if start and end and start > end:
            raise UnsuitableInput("The first date is after the last. Swap them.")
        period = f"{start or '..'}/{end or '..'}" if start or end else None
        found = self._items(collections=[collection], bbox=list(area), datetime=period)
        clear = (item for item in found if (item.cloud_percent or 0) <= max_cloud_percent)
        return sorted(islice(clear, MAX_ITEMS), key=lambda item: str(item.date), reverse=True)

    def item(self, collection: str, item_id: str) -> Item:
        for item in self._items(collections=[collection], ids=[item_id]):
            if item.id == item_id:
                return item
        raise UnsuitableInput(f"The catalogue has no item '{item_id}' in '{collection}'.")

    def _items(self, **query: Any) -> Iterator[Item]:
        try:
            pages = self._client().search(method="GET", limit=MAX_ITEMS, **query).pages_as_dicts()
            for page in islice(pages, _MAX_PAGES):
                yield from map(Item.model_validate, page["features"])
        except _faults() as error:
            raise self._not_stac() from error

    def _client(self) -> Any:
        from pystac import Link
        from pystac_client import Client
        from pystac_client.stac_api_io import StacApiIO

        session = self.session

        class ListedIO(StacApiIO):
            """pystac-client's own would open a link to a local file."""

            def read_text(self, source: Any, *args: Any, **kwargs: Any) -> str:
                if not isinstance(source, Link):
                    return self.request(str(source), *args, **kwargs)
                if source.href.lower().startswith(("http://", "https://")):
                    return super().read_text(source, *args, **kwargs)
                return self.request(source.href)

            def request(
                self,
                href: str,
                method: str | None = None,
                headers: Any = None,
                parameters: Any = None,
            ) -> str:
                body = {"json" if method == "POST" else "params": parameters}
                return fetch(session, requests.Request(method or "GET", href, **body)).text

        return Client.open(self.address, stac_io=ListedIO())

    def _not_stac(self) -> UnreadableFile:
        return UnreadableFile(
            f"{self.address} does not answer as a searchable STAC API. Check the listed address."
        )


def _faults() -> tuple[type[Exception], ...]:
    from pystac import STACError, STACTypeError
    from pystac_client.errors import ClientTypeError
    from pystac_client.warnings import PystacClientWarning

    stac = (STACError, STACTypeError, ClientTypeError, PystacClientWarning)
    return (*stac, ValidationError, ValueError, KeyError, TypeError, AttributeError)
