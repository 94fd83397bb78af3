"""What a classifier looks at: some of an image's bands, and features computed from the image."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pydantic import Field

from vereda.engine import BandRef, Context, Raster
from vereda.engine.bands import Frozen
from vereda.engine.recipe import Step
from vereda.errors import InvalidRecipe
from vereda.prepare.stack import stack_on

MAX_FEATURES = 100


class Feature(Frozen):
    """Any operation that makes an image from one image."""

    op: str = Field(max_length=80)
    params: dict[str, Any] = Field(default_factory=dict)

    def step(self, step_id: str, image: str) -> Step:
        return Step(id=step_id, op=self.op, inputs={self._port: image}, params=self.params)

    def evaluate(self, image: Raster, context: Context) -> Raster:
        operation = self.step(self.op, "image").operation
        inputs: dict[str, Any] = {n: [] if p.many else None for n, p in operation.ports().items()}
        inputs[self._port] = [image] if operation.ports()[self._port].many else image
        made = operation.run(context.scoped(self.op + operation.model_dump_json()), **inputs)
        assert isinstance(made, Raster)
        return made

    @cached_property
    def _port(self) -> str:
        operation = Step(id="feature", op=self.op, params=self.params).operation
        needed = [
            (name, port.kind) for name, port in operation.ports().items() if not port.optional
        ]
        if [kind for _, kind in needed] != ["image"] or operation.output_kind() != "image":
            raise InvalidRecipe(
                f"'{self.op}' does not make an image from one image, so it cannot be a feature. "
                "Run it first, and add its result as a layer."
            )
        return needed[0][0]


class FeatureSet(Frozen):
    """The chosen bands, then each feature. A feature sees all the bands, chosen or not."""

    bands: tuple[BandRef, ...] = Field(default=(), description="None means all.")
    features: tuple[Feature, ...] = Field(default=(), max_length=MAX_FEATURES)
    use_bands: bool = Field(default=True, description="Off, only the features are used.")

    def plus(self, *features: Feature) -> "FeatureSet":
        return FeatureSet(
            bands=self.bands, features=(*self.features, *features), use_bands=self.use_bands
        )

    def steps(
        self, image: str = "scene", layers: Sequence[str] = (), prefix: str = ""
    ) -> tuple[list[Step], str]:
        """The steps that make the set from `image`, and the name of what they make.

        `layers` name other images to stack last. `prefix` keeps two sets apart in one recipe.
        """
        self._check(layers)
        steps = [f.step(f"{prefix}feature{n}", image) for n, f in enumerate(self.features, 1)]
        parts = [*(step.id for step in steps), *layers]
        if self.use_bands and self.bands:
            chosen = Feature(op="select_bands", params={"bands": list(self.bands)})
            steps.insert(0, chosen.step(f"{prefix}bands", image))
            parts.insert(0, steps[0].id)
        elif self.use_bands:
            parts.insert(0, image)
        if len(parts) == 1:
            return steps, parts[0]
        steps.append(Step(id=f"{prefix}features", op="stack", inputs={"images": parts}))
        return steps, steps[-1].id

    def evaluate(self, image: Raster, context: Context | None = None) -> Raster:
        """The same pixels as `steps` make. They are computed when they are read."""
        self._check(())
        context, count = context or Context(), len(self.features)
        parts = [image.select(self.bands) if self.bands else image] if self.use_bands else []
        for done, feature in enumerate(self.features):
            parts.append(feature.evaluate(image, context.stage(done / count, (done + 1) / count)))
        if len(parts) == 1:
            return parts[0]
        stacked = stack_on(parts, parts[0].grid)
        notes = dict.fromkeys(note for part in (*parts, stacked) for note in part.notes)
        return stacked.described(notes=tuple(notes))

    def _check(self, layers: Sequence[str]) -> None:
        if not (self.use_bands or self.features or layers):
            raise InvalidRecipe("There is nothing to classify. Use the bands, or add a feature.")
