"""Recipes that classify segments: by their means, by majority, or on their attribute table."""

from collections.abc import Mapping, Sequence
from typing import Any

from vereda.classify.classifier import Classifier
from vereda.engine.recipe import Recipe, Step
from vereda.errors import InvalidRecipe
from vereda.segment.validation import Way
from vereda.workflows.feature_sets import FeatureSet


def object_steps(
    way: Way,
    method: str,
    params: Mapping[str, Any] | None = None,
    *,
    image: str = "scene",
    segments: str = "segments",
    samples: str = "samples",
    layers: Sequence[str] = (),
    attributes: Mapping[str, Any] | None = None,
    area: str | None = None,
    prefix: str = "",
) -> list[Step]:
    """Steps that end in `{prefix}map`, with its model in `{prefix}model`.

    - "means": train on the image's pixels, and apply the model to each segment's means.
    - "majority": classify the pixels, and give each segment its commonest class.
    - "table": train and predict on one row for each object. `attributes` are the parameters of
      `object_attributes`, and the step `{prefix}attributes` makes the table.

    `layers` name other images, whose means join the table or whose bands join the image.
    """
    steps: list[Step] = []

    def add(step_id: str, op: str, params: Mapping[str, Any] | None = None, **inputs: Any) -> str:
        given = {port: name for port, name in inputs.items() if name}
        steps.append(Step(id=prefix + step_id, op=op, inputs=given, params=dict(params or {})))
        return steps[-1].id

    if way == "table":
        image = add(
            "attributes",
            "object_attributes",
            attributes,
            image=image,
            segments=segments,
            layers=list(layers),
        )
        samples = add("rows", "object_samples", samples=samples, segments=segments)
    elif layers:
        image = add("stacked", "stack", images=[image, *layers])
    model = add("model", method, params, image=image, samples=samples)
    if method in ("auto", "echo") or not isinstance(steps[-1].operation, Classifier):
        raise InvalidRecipe(
            f"Objects need one classifier, which '{method}' is not. Choose forest, mlc or another."
        )
    if way != "majority":
        add("map", "classify_objects", image=image, segments=segments, model=model, area=area)
        return steps
    if area:
        image = add("clipped", "clip", image=image, area=area)
    pixels = add("pixel_map", "classify", image=image, model=model)
    confidence = add("confidence", "confidence", image=image, model=model)
    add("map", "segment_majority", map=pixels, segments=segments, confidence=confidence)
    return steps


def object_recipe(
    way: Way,
    method: str,
    params: Mapping[str, Any] | None = None,
    features: FeatureSet | None = None,
    *,
    segment: Mapping[str, Any] | None = None,
    layers: Sequence[str] = (),
    attributes: Mapping[str, Any] | None = None,
    within_area: bool = False,
    outputs: Sequence[str] = ("map", "areas"),
) -> Recipe:
    """Inputs: `scene`, `samples`, `segments`, the `layers` and, if `within_area`, `area`.

    With `segment`, the parameters of that operation, `segments` is a step that divides the scene.
    In the table, the attributes describe the chosen bands, and each feature adds its mean.
    """
    features = features or FeatureSet()
    steps, image = features.steps("scene", layers)
    others: list[str] = []
    if way == "table" and steps and steps[-1].op == "stack":
        image, *others = steps.pop().sources("images")
    if segment is not None:
        steps.append(
            Step(id="segments", op="segment", inputs={"image": "scene"}, params=dict(segment))
        )
    area = "area" if within_area else None
    steps += object_steps(
        way, method, params, image=image, layers=others, attributes=attributes, area=area
    )
    steps.append(Step(id="areas", op="areas", inputs={"map": "map"}))
    return Recipe(steps=tuple(steps), outputs=tuple(outputs))
