"""Apply a model to an image."""

from collections.abc import Callable

import numpy as np

from vereda.classify.classifier import predictor_of
from vereda.classify.maps import mapped_by
from vereda.classify.matching import matching_bands
from vereda.classify.mlc import Gaussians
from vereda.engine import (
    Array,
    Block,
    ClassMap,
    Context,
    Image,
    Model,
    Operation,
    Raster,
    local,
)

UNCLASSIFIED = "Unclassified"


def classify(image: Raster, model: Model) -> Raster:
    """The map, with sub-classes recoded to their parents. A gap in any band used stays a gap."""
    predictor, legend = predictor_of(model), model.info.legend
    codes = legend.map_codes(model.info.codes)
    if isinstance(predictor, Gaussians) and predictor.limit is not None:
        legend = legend.including([UNCLASSIFIED])
        rest = legend.find(UNCLASSIFIED)
        assert rest is not None
        codes, labels = np.append(codes, legend.map_codes(rest.code)), predictor.labels_or_rejected
    else:
        labels = predictor.labels
    info = mapped_by(image, model, legend)
    codes = codes.astype(info.dtype)

    def apply(block: Block) -> Array:
        return on_valid_pixels(block, lambda features: codes.take(labels(features)))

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
    return matching_bands(image, model.info.bands)


class Classify(Operation):
    """Make a map by applying a trained model to an image.

    Bands are matched to the model's by role, or else by name, and by units.
    """

    name = "classify"
    title = "Classify"

    def run(self, context: Context, image: Image, model: Model) -> ClassMap:
        return classify(image, model)
