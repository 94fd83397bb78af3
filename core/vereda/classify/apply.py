"""Apply a model to an image."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vereda.classify.classifier import classifier_of, without_quality_bands
from vereda.engine import (
    Array,
    Band,
    Block,
    ClassMap,
    Context,
    Image,
    Model,
    Operation,
    Raster,
    local,
)
from vereda.errors import UnsuitableInput


def classify(image: Raster, model: Model) -> Raster:
    """The map, with sub-classes recoded to their parents. A gap in any band used stays a gap."""
    predictor, legend = classifier_of(model).predictor(model.arrays), model.info.legend
    info = replace(
        image.info.class_map(legend.of_map()), training_digest=model.info.training_digest
    )
    codes = legend.map_codes(model.info.codes).astype(info.dtype)

    def apply(block: Block) -> Array:
        return on_valid_pixels(block, lambda features: codes.take(predictor.labels(features)))

    return local(apply, model_bands(image, model), info=info)


def on_valid_pixels(block: Block, predict: Callable[[Array], Array]) -> Array:
    """Run `predict`, from (feature, pixel) to (..., pixel), on the pixels that have values."""
    features, valid = block.values.reshape(len(block.values), -1), block.valid.ravel()
    if valid.all():
        found = predict(np.ascontiguousarray(features, np.float32))
    else:
        known = predict(np.ascontiguousarray(features.compress(valid, axis=1), np.float32))
        found = np.zeros((*known.shape[:-1], valid.size), known.dtype)
        found[..., valid] = known
    return found.reshape(*found.shape[:-1], *block.valid.shape)


def model_bands(image: Raster, model: Model) -> Raster:
    """The image's bands in the model's order, matched by meaning and units."""
    image = without_quality_bands(image)

    def meaning(band: Band) -> tuple[str, str | None]:
        return band.role or band.name, band.units

    offered = [meaning(band) for band in image.bands]
    wanted = [meaning(band) for band in model.info.bands]
    if offered == wanted:
        return image
    for name, units in wanted:
        if offered.count((name, units)) != 1 or wanted.count((name, units)) != 1:
            raise UnsuitableInput(
                f"The model needs the band '{name}' in {units or 'unstated units'}, and the image "
                "has no single such band. Set the band's role and units, or calibrate the image."
            )
    return image.select([offered.index(band) + 1 for band in wanted])


class Classify(Operation):
    """Make a map by applying a trained model to an image.

    Bands are matched to the model's by role, or else by name, and by units.
    """

    name = "classify"
    title = "Classify"

    def run(self, context: Context, image: Image, model: Model) -> ClassMap:
        return classify(image, model)
