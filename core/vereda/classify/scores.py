"""How strongly a model holds each class, and how sure it is of the best."""

import numpy as np

from vereda.classify.apply import model_bands, on_valid_pixels
from vereda.classify.classifier import classifier_of, predictor_of
from vereda.engine import Array, Block, Context, Image, Model, Operation, Raster, local


def probabilities(image: Raster, model: Model) -> Raster:
    """One band for each class of `model.info.legend.of_map()`, in code order."""
    predictor, legend = predictor_of(model), model.info.legend
    classes = legend.of_map().classes
    owners = legend.map_codes(model.info.codes)
    # Memberships of sub-classes overlap, so only the best of them can speak for the parent.
    merge = np.sum if classifier_of(model).gives_probabilities else np.max

    def merged(features: Array) -> Array:
        scores = predictor.scores(features)
        if owners.tolist() == [entry.code for entry in classes]:
            return scores
        return np.stack([merge(scores[owners == entry.code], axis=0) for entry in classes])

    def apply(block: Block) -> Array:
        return on_valid_pixels(block, merged)

    info = image.info.image([entry.name for entry in classes])
    return local(apply, model_bands(image, model), info=info)


class Probabilities(Operation):
    """Score every class of the map from 0 to 1, one band each.

    Sub-classes are summed into their parents. ARTMAP and the perceptron give memberships, which
    need not sum to 1; there a parent takes the score of its best sub-class.
    """

    name = "probabilities"
    title = "Class probabilities"

    def run(self, context: Context, image: Image, model: Model) -> Image:
        return probabilities(image, model)


class Confidence(Operation):
    """Show how sure a model is of each pixel, from 0 to 1.

    This is the highest class score. Low values show where more samples would help. It is not the
    chance that the map is right, and it cannot be compared between methods.
    """

    name = "confidence"
    title = "Confidence"

    def run(self, context: Context, image: Image, model: Model) -> Image:
        def highest(block: Block) -> Array:
            return np.asarray(np.minimum(block.values.max(axis=0), 1))

        return local(highest, probabilities(image, model), info=image.info.image(["confidence"]))
