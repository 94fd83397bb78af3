"""Whether what a result was made from has changed since."""

from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import select

from vereda_server.access import Access
from vereda_server.models import Reference, Result, SampleSet, Scene
from vereda_server.models.base import Json
from vereda_server.plans import SceneSource

Row = TypeVar("Row", Scene, Reference)


def stale_ids(access: Access, results: Sequence[Result]) -> set[int]:
    """It reads the stored plans as they are, because parsing every recipe would slow each list."""
    sources = {row.id: list(row.plan["sources"].values()) for row in results}
    if not sources:
        return set()
    present = _Present(access, [source for some in sources.values() for source in some])
    return {number for number, some in sources.items() if any(map(present.differs_from, some))}


class _Present:
    """Deleting a scene or a reference sample changes nothing that was made from it."""

    def __init__(self, access: Access, sources: Sequence[Json]) -> None:
        def named(model: type[Row], field: str) -> dict[int, Row]:
            ids = {source[field] for source in sources if field in source}
            query = select(model).where(model.project_id == access.project.id, model.id.in_(ids))
            return {row.id: row for row in access.session.scalars(query)} if ids else {}

        sets = access.session.scalars(access.all(SampleSet)).all()
        self._revisions = {str(one.id): one.revision for one in sets}
        self._training = {str(one.id) for one in sets if one.purpose == "training" and one.revision}
        self._scenes = named(Scene, "scene_id")
        self._references = named(Reference, "reference_sample_id")

    def differs_from(self, source: Json) -> bool:
        if source["kind"] == "samples":
            missed = source.get("all_training") and self._training - source["revisions"].keys()
            return bool(missed) or not source["revisions"].items() <= self._revisions.items()
        if scene := self._scenes.get(source.get("scene_id", 0)):
            same_text = scene.description == source["description"]
            return not same_text and SceneSource.of(scene).key != SceneSource(**source).key
        reference = self._references.get(source.get("reference_sample_id", 0))
        return reference is not None and reference.revision != source["revision"]
