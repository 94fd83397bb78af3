from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vereda.client.connection import Resource
from vereda.client.results import Result, results_of
from vereda.client.samples import upload_with_sidecars


class ChangeMapping(Resource):
    def change(
        self,
        before: Result,
        after: Result,
        focus: str | Sequence[int | str] = (),
        name: str | None = None,
    ) -> Result:
        """A map of each from-to pair or, with `focus`, of those classes' loss and gain."""
        classes = [focus] if isinstance(focus, str) else list(focus)
        body = {"before_id": before.id, "after_id": after.id, "focus": classes, "name": name}
        return results_of(self._api, "changes", body)[0]

    def add_zones(self, path: str | Path, field: str = "name", **options: Any) -> Result:
        """Import polygons named by `field`. The options are `name`, `layers`, `crs`, `encoding`."""
        uploads = upload_with_sidecars(self._api, path)
        return results_of(self._api, "zones", {"upload_ids": uploads, "field": field} | options)[0]
