"""Train on one row for each object, and predict once for each."""

from dataclasses import replace

import numpy as np
import shapely

from vereda.classify.apply import classify, model_bands
from vereda.engine import (
    Array,
    ArrayRaster,
    ClassMap,
    Context,
    Image,
    Model,
    Operation,
    Raster,
    Samples,
    Segments,
    Shapes,
    Window,
)
from vereda.engine.regions import on_ground, regions
from vereda.engine.sampling import Sampler
from vereda.engine.values import Arrays
from vereda.errors import UnsuitableInput, counted, listing
from vereda.prepare.clip import clip
from vereda.segment.measures import Painted, Within, numbers_at, object_means, on_grid_of

_OBJECTS_AT_ONCE = 2**16


def labelled_objects(
    segments: Raster, samples: Samples, context: Context
) -> tuple[Arrays, list[str]]:
    """The "key" of each object that one class labels, with a "sample" and a "place" in it."""
    sampler, parts = Sampler(on_grid_of(segments, segments), samples), [np.zeros((4, 0), np.int64)]
    for pixels in sampler.blocks(context):
        numbers = numbers_at(segments, pixels.places)
        pairs = numbers * len(samples) + pixels.samples
        _, firsts, sizes = np.unique(pairs, return_index=True, return_counts=True)
        parts.append(
            np.stack([numbers[firsts], pixels.samples[firsts], pixels.places[firsts], sizes])
        )
    numbers, owners, places, sizes = np.concatenate(parts, axis=1)

    def pooled(within: Array) -> Array:
        group = np.unique(numbers * (within.max(initial=0) + 1) + within, return_inverse=True)[1]
        return np.bincount(group, sizes)[group]

    winning = 2 * pooled(samples.codes[owners]) > pooled(np.zeros_like(owners))
    order = np.lexsort((places, sampler.footprints.ranks[owners], -pooled(owners), numbers))
    order = order[winning[order]]
    chosen = order[np.unique(numbers[order], return_index=True)[1]]
    notes = sampler.notes()
    if split := len(np.unique(numbers)) - len(chosen):
        notes.append(
            f"Left out, with no class on over half of the labelled pixels: "
            f"{counted(split, 'object')}."
        )
    return {"key": numbers[chosen], "sample": owners[chosen], "place": places[chosen]}, notes


class ObjectSamples(Operation):
    """Turn samples into one point in each object that they label.

    An object takes the class that covers over half of its labelled pixels. A classifier that is
    given these points and the object attributes learns from one row for each object. The points
    of one polygon stay one sample, so no split parts them.
    """

    name = "object_samples"
    title = "One sample point for each object"

    def run(self, context: Context, samples: Samples, segments: Segments) -> Samples:
        found, notes = labelled_objects(segments, samples, context)
        if not len(found["key"]):
            raise UnsuitableInput(" ".join(["No sample labels an object. Add samples.", *notes]))
        order = np.argsort(found["sample"], kind="stable")
        kept, owners = np.unique(found["sample"][order], return_inverse=True)
        rows, columns = np.divmod(found["place"][order], segments.grid.width)
        points = np.column_stack(segments.grid.to_ground(columns + 0.5, rows + 0.5))
        if lost := np.setdiff1d(samples.codes, samples.codes[kept]).tolist():
            names = listing((f"'{samples.legend[code].name}'" for code in lost), 20)
            notes.append(f"No object belongs to {names}. Add samples, or segment at a lower scale.")
        notes.append(
            f"The samples label {counted(len(points), 'object')}, which count as one pixel each."
        )
        return replace(
            samples.subset(kept),
            geometries=shapely.multipoints(points, indices=owners),
            crs=segments.grid.crs,
            notes=(*samples.notes, *notes),
            made_from=samples.place_digest,
        )


class ObjectOutlines(Operation):
    """Widen samples to the whole objects that they label.

    Give these to an assessment as its training samples, so that no object both trains and tests.
    """

    name = "object_outlines"
    title = "Outlines of labelled objects"

    def run(self, context: Context, samples: Samples, segments: Segments) -> Samples:
        found, _ = labelled_objects(segments, samples, context.stage(0, 0.2))
        parts = list(regions(Within(segments, segments, found["key"]), context.stage(0.2, 1)))
        numbers = np.concatenate([part.labels for part in parts])
        outlines = on_ground(np.concatenate([part.outlines for part in parts]), segments.grid)
        owners = found["sample"][np.searchsorted(found["key"], numbers)]
        return replace(samples.subset(owners), geometries=outlines, crs=segments.grid.crs)


def classify_rows(rows: Array, image: Raster, model: Model, context: Context) -> Array:
    """The map's code for each column of `rows`, which holds the image's bands, or its nodata."""
    line = image.grid.part(Window(0, 0, 1, rows.shape[1]))
    info = replace(image.info.image(image.bands), grid=line)
    classes = classify(ArrayRaster(rows[:, None], info), model)
    gap, windows = classes.info.nodata or 0, list(line.window.split(1, _OBJECTS_AT_ONCE))
    return np.concatenate(list(context.map(lambda w: classes.read(w).filled(gap)[0, 0], windows)))


class ClassifyObjects(Operation):
    """Make a map by applying a model once to each segment's means.

    With an image, this classifies the mean-spectral image. With object attributes, it classifies
    the attribute table. An object that lacks any band of the model stays a gap.
    """

    name = "classify_objects"
    title = "Classify objects"

    def run(
        self,
        context: Context,
        image: Image,
        segments: Segments,
        model: Model,
        area: Shapes | None = None,
    ) -> ClassMap:
        image = model_bands(image, model)

        def compute() -> Arrays:
            found = object_means(image, segments, context.stage(0, 0.8))
            codes = classify_rows(found["mean"], image, model, context.stage(0.8, 1))
            return {"key": found["key"], "codes": codes}

        found = context.fit("classes", compute)
        layer = on_grid_of(segments, image.layer if isinstance(image, Painted) else image)
        info = replace(classify(image, model).info, grid=segments.grid)
        classes = Painted(found["key"], found["codes"][None], segments, layer, info)
        return classes if area is None else clip(classes, area)
