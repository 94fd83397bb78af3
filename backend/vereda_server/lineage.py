"""How a result was made, back to the scenes and samples at its root."""

from typing import Any

from pydantic import Field
from sqlalchemy import select

from vereda.engine.operation import Kind
from vereda.engine.recipe import Step
from vereda_server.access import Access
from vereda_server.fields import Outgoing
from vereda_server.models import Reference, Result, SampleSet, Scene
from vereda_server.plans import Plan, ReferenceSource, SamplesSource, SceneSource, Source

_OTHER_ROOTS = {"shapes": "A drawn shape", "model": "An imported model"}


class LineageRoot(Outgoing):
    id: str = Field(description="What the steps call it.")
    kind: Kind
    title: str
    key: str
    scene_id: int | None = None
    sample_set_ids: list[int] = Field(default_factory=list)
    changed: bool = Field(default=False, description="Whether it has been edited since.")
    deleted: bool = False


class LineageStep(Outgoing):
    id: str
    op: str
    title: str
    kind: Kind
    key: str
    inputs: dict[str, list[str]] = Field(description="The ids of roots and of earlier steps.")
    params: dict[str, Any]
    chosen: list[str] = Field(description="The parameters that differ from their defaults.")
    result_id: int | None = Field(description="A result of the project that holds its value.")


class Lineage(Outgoing):
    roots: list[LineageRoot]
    steps: list[LineageStep] = Field(description="Earliest first. The last made the result.")


def lineage_of(access: Access, result: Result) -> Lineage:
    plan = Plan.model_validate(result.plan)
    same = access.all(Result).filter_by(live=False).where(Result.key.in_(plan.keys.values()))
    found = access.session.execute(same.with_only_columns(Result.key, Result.id))
    kept = {row.key: row.id for row in found} | {result.key: result.id}
    return Lineage(
        roots=[_root(access, name, source) for name, source in plan.sources.items()],
        steps=[_step(step, plan.keys[step.id], kept) for step in plan.recipe.steps],
    )


def _step(step: Step, key: str, kept: dict[str, int]) -> LineageStep:
    operation = step.operation
    return LineageStep(
        id=step.id,
        op=step.op,
        title=operation.title,
        kind=operation.output_kind(),
        key=key,
        inputs={port: step.sources(port) for port in step.inputs if step.sources(port)},
        params=operation.model_dump(mode="json"),
        chosen=list(operation.model_dump(exclude_defaults=True)),
        result_id=kept.get(key),
    )


def _root(access: Access, name: str, source: Source) -> LineageRoot:
    title = _OTHER_ROOTS.get(source.kind, f"Deleted {source.kind}")
    root = LineageRoot(id=name, kind=source.kind, title=title, key=source.key)
    own = {"project_id": access.project.id}  # deleted rows too, which still have their names
    if isinstance(source, SceneSource):
        scene = access.session.scalar(select(Scene).filter_by(id=source.scene_id, **own))
        root.scene_id, root.deleted = source.scene_id, not scene or bool(scene.deleted_at)
        if scene:
            root.title, root.changed = scene.name, SceneSource.of(scene).key != source.key
    elif isinstance(source, SamplesSource):
        query = select(SampleSet).filter_by(**own).where(SampleSet.id.in_(source.revisions))
        sets = access.session.scalars(query.order_by(SampleSet.id)).all()
        root.title = " and ".join(one.name for one in sets) or title
        root.sample_set_ids = sorted(source.revisions)
        root.changed = any(one.revision != source.revisions[one.id] for one in sets)
        root.deleted = all(one.deleted_at for one in sets)
    elif isinstance(source, ReferenceSource):
        found = select(Reference).filter_by(id=source.reference_sample_id, **own)
        reference = access.session.scalar(found)
        root.deleted = not reference or bool(reference.deleted_at)
        if reference:
            root.title, root.changed = reference.name, reference.revision != source.revision
    return root
