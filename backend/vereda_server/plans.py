"""A plan is a recipe with its inputs frozen, so that later edits cannot change what it makes."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from vereda.engine import Context, Model, Raster, Samples, Shapes
from vereda.engine.bands import Frozen
from vereda.engine.context import KEY_LENGTH, digest
from vereda.engine.evaluation import Evaluation
from vereda.engine.grid import WGS84
from vereda.engine.operation import Kind
from vereda.engine.recipe import Recipe, Step
from vereda.engine.reference import ReferenceSample
from vereda.formats.reference_files import load_design
from vereda_server.fields import Geometry
from vereda_server.models import Scene
from vereda_server.scenes import SceneDescription, open_scene
from vereda_server.site import ProjectFiles

Key = Annotated[str, Field(pattern=f"^[0-9a-f]{{{KEY_LENGTH}}}$")]


class SceneSource(Frozen):
    kind: Literal["image"] = "image"
    scene_id: int
    digest: str
    description: SceneDescription

    @classmethod
    def of(cls, scene: Scene) -> "SceneSource":
        description = SceneDescription.model_validate(scene.description)
        return cls(scene_id=scene.id, digest=scene.digest, description=description)

    @property
    def key(self) -> str:
        # Without defaults, so that a field added in a later release leaves the key as it is.
        return digest(self.digest, self.description.model_dump(mode="json", exclude_defaults=True))

    def open(self, files: ProjectFiles) -> Raster:
        return open_scene(files, self.digest, self.description)


class Period(Frozen):
    """When the labels of the sample set of this name hold."""

    name: str
    start: date | None
    end: date | None

    def holds_on(self, day: date) -> bool:
        return (self.start or day) <= day <= (self.end or day)

    def __str__(self) -> str:
        ends = {"from": self.start, "until": self.end}
        return " ".join(f"{word} {day}" for word, day in ends.items() if day)


class SamplesSource(Frozen):
    """A snapshot of sample sets in the project's store."""

    kind: Literal["samples"] = "samples"
    key: str
    revisions: dict[int, int]
    """Each set's revision when the snapshot was taken."""
    class_names: dict[int, str] = Field(default_factory=dict)
    all_training: bool = False
    """Whether it stands for every training set, so that a further one makes it stale."""
    periods: tuple[Period, ...] = ()

    def open(self, files: ProjectFiles) -> Samples:
        return Samples.load(files.store().path(self.key, "samples"))


class ReferenceSource(Frozen):
    """A snapshot of a reference sample, with its labels, in the project's store."""

    kind: Literal["reference"] = "reference"
    key: str
    reference_sample_id: int
    revision: int

    def open(self, files: ProjectFiles) -> ReferenceSample:
        return load_design(files.store().path(self.key, "table"))


class ShapeSource(Frozen):
    kind: Literal["shapes"] = "shapes"
    geometry: Geometry

    @property
    def key(self) -> str:
        return digest(self.geometry.model_dump())

    def open(self, files: ProjectFiles) -> Shapes:
        return Shapes(geometries=np.array([self.geometry.shape()]), crs=WGS84)


class ModelSource(Frozen):
    """An imported model in the project's store."""

    kind: Literal["model"] = "model"
    key: str

    def open(self, files: ProjectFiles) -> Model:
        return Model.load(files.store().path(self.key, "model"))


Source = Annotated[
    SceneSource | SamplesSource | ReferenceSource | ShapeSource | ModelSource,
    Field(discriminator="kind"),
]


class Plan(Frozen):
    recipe: Recipe
    sources: dict[str, Source]
    named_classes: dict[int, str] = Field(default_factory=dict)
    """The project's classes that the steps call by name, by id, with what they are mapped as."""
    step_keys: dict[str, Key] = Field(default_factory=dict)
    """As they were when it was planned. A later release may raise an operation's version or give
    it another parameter, and what this plan stored must still be found, and kept."""

    @classmethod
    def of(
        cls,
        recipe: Recipe,
        sources: dict[str, Source],
        named_classes: dict[int, str] | None = None,
        known: Mapping[str, str] | None = None,
    ) -> "Plan":
        """`known` has the keys of steps that an earlier plan made."""
        keys = recipe.keys({**(known or {}), **_keys_of(sources)})
        return cls(
            recipe=recipe,
            sources=sources,
            named_classes=named_classes or {},
            step_keys={name: keys[name] for name in recipe.by_id},
        )

    @classmethod
    def joining(cls, recipe: Recipe, inputs: Mapping[str, "Source | Plan"]) -> "Plan":
        """A plan for `recipe`. An input that is an earlier result brings its steps with it.

        So a result's lineage is complete, and what the earlier job stored is found by its key.
        """
        steps: dict[str, Step] = {}
        sources: dict[str, Source] = {}
        names: dict[str, str] = {}
        classes: dict[int, str] = {}
        known: dict[str, str] = {}
        for name, given in inputs.items():
            if not isinstance(given, Plan):
                sources[name] = given
                continue
            earlier = {
                old: f"{old.partition('-')[0][:40]}-{key[:12]}" for old, key in given.keys.items()
            }
            sources |= {earlier[old]: source for old, source in given.sources.items()}
            steps |= {earlier[step.id]: step.renamed(earlier) for step in given.recipe.steps}
            names[name] = earlier[given.recipe.outputs[0]]
            classes |= given.named_classes
            known |= {earlier[old]: key for old, key in given.keys.items()}
        own = (step.renamed(names) for step in recipe.steps)
        joined = Recipe(steps=(*steps.values(), *own), outputs=recipe.outputs)
        joined.check_inputs(sources)
        return cls.of(joined, sources, classes, known)

    @cached_property
    def keys(self) -> dict[str, str]:
        return self.recipe.keys(self.step_keys | _keys_of(self.sources))

    @property
    def class_names(self) -> dict[int, str]:
        """What the project's classes were mapped as, by id. A map matches test samples by name."""
        snapshots = (one for one in self.sources.values() if isinstance(one, SamplesSource))
        sampled = {number: name for one in snapshots for number, name in one.class_names.items()}
        return self.named_classes | sampled

    def output_kind(self) -> Kind:
        return self.recipe.by_id[self.recipe.outputs[0]].operation.output_kind()

    def following(self, recipe: Recipe, **added: Source) -> "Plan":
        """Another recipe on those of this plan's inputs that it needs, and on `added`."""
        offered = self.sources | added
        sources = {name: offered[name] for name in recipe.input_kinds()}
        before, after = self.recipe.keys(_keys_of(self.sources)), recipe.keys(_keys_of(sources))
        unchanged = {
            name: self.keys[name] for name, key in after.items() if before.get(name) == key
        }
        return Plan.of(recipe, sources, self.named_classes, unchanged)

    def evaluation(self, files: ProjectFiles, context: Context | None = None) -> Evaluation:
        """Without a job's context, it can only read what a job has stored."""
        inputs = {name: source.open(files) for name, source in self.sources.items()}
        return Evaluation(self.recipe, inputs, context, files.store(context is None), self.keys)


def _keys_of(sources: Mapping[str, Source]) -> dict[str, str]:
    return {name: source.key for name, source in sources.items()}
