"""Recognise an object-based map by its recipe, so that it is assessed without a leak."""

from typing import Any

from vereda.engine.recipe import Recipe, Step


def object_validation(recipe: Recipe, map_step: str) -> tuple[dict[str, Any], str] | None:
    """The inputs and the `way` of `cross_validate_objects`, if it can rate this map."""

    def maker(step: Step, port: str) -> Step | None:
        return recipe.by_id.get(next(iter(step.sources(port)), ""))

    applying = last = recipe.by_id[map_step]
    segments = last.sources("segments")
    if last.op == "segment_majority" and (pixels := maker(last, "map")) and pixels.op == "classify":
        applying, way = pixels, "majority"
    elif last.op == "classify_objects":
        way = "means"
    elif last.op == "classify" and (painted := _painted_features(recipe, last)):
        segments, way = painted[-1].sources("segments"), "pixels"
    else:
        return None
    training, mapped = maker(applying, "model"), applying.sources("image")
    if (clipping := maker(applying, "image")) and clipping.op == "clip":
        mapped = clipping.sources("image")
    if training is None or training.sources("image") != mapped or training.sources("other_images"):
        return None
    samples = training.sources("samples")
    if (rows := maker(training, "samples")) and rows.op == "object_samples":
        if way == "majority" or rows.sources("segments") != segments:
            return None
        samples, way = rows.sources("samples"), "table"
    return {"image": mapped, "segments": segments, "samples": samples, "model": training.id}, way


def _painted_features(recipe: Recipe, applying: Step) -> list[Step]:
    """The steps that made all the pixels of a segment alike in some band of the mapped image."""
    earlier = recipe.lineage(*applying.sources("image"))
    painting = ("object_attributes", "segment_means")
    return [step for step in recipe.steps if step.id in earlier and step.op in painting]
