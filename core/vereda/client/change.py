from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vereda.client.recipes import Recipes
from vereda.client.results import Result
from vereda.client.samples import with_sidecars


class ChangeMapping(Recipes):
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
        return self._results("changes", body)[0]

    def add_zones(self, path: str | Path, field: str = "name", **options: Any) -> Result:
        """Import polygons named by `field`. The options are `name`, `layers`, `crs`, `encoding`."""
        uploads = [self._api.upload(part) for part in with_sidecars(Path(path))]
        return self._results("zones", {"upload_ids": uploads, "field": field} | options)[0]
