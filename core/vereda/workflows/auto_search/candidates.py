"""The fixed list of recipes among which Auto chooses."""

from itertools import product
from typing import NamedTuple

import numpy as np

from vereda.classify.blend import Blend
from vereda.classify.smooth_edges import SmoothWithinEdges
from vereda.engine import Array

_FEW_PLACES, _PLACE_PIXELS = 20, 1000
FEATURES = {
    0: "Bands, components and ratios",
    2: "Textures up to 7 pixels wide",
    4: "Textures up to 31 pixels wide",
    5: "Textures up to 63 pixels wide",
}
"""By the levels of the multi-scale features."""
CLASSIFIERS = {
    "Even blend": {},
    "Extra trees": {"kernel_weight": 0.0, "linear_weight": 0.0, "gaussian_weight": 0.0},
    "Gaussian blend": {"kernel_weight": 0.2, "gaussian_weight": 0.35},
}
SMOOTHINGS = {
    "Within edges": SmoothWithinEdges(sigma=3.5, edge_strength=0.3),
    "Light": SmoothWithinEdges(sigma=1.5, edge_strength=1),
    "Wide": SmoothWithinEdges(sigma=6, edge_strength=0.1),
    "Across edges": SmoothWithinEdges(sigma=3.5, edge_strength=0.01),
}


class Candidate(NamedTuple):
    levels: int
    classifier: str
    smoothing: str

    @property
    def blend(self) -> Blend:
        return Blend.model_validate(CLASSIFIERS[self.classifier])

    @property
    def keeps_boundaries(self) -> bool:
        """Whether it maps simulated boundaries at least as well as a plain forest does.

        Windows blur a boundary, and it takes edge-aware smoothing to draw it again.
        """
        if self.levels == 0:
            return self.smoothing != "Across edges"
        return self.smoothing == "Within edges"


CANDIDATES = [Candidate(*parts) for parts in product(FEATURES, CLASSIFIERS, SMOOTHINGS)]


def usual_candidate(groups: Array) -> int:
    """The one that stands unless the samples clearly favour another, from each pixel's sample.

    A wide window sees much the same all over a small polygon, so a few of those teach it little.
    """
    places = np.maximum(1, np.unique_counts(groups).counts / _PLACE_PIXELS).sum()
    levels, classifier = (2, "Gaussian blend") if places < _FEW_PLACES else (4, "Even blend")
    return CANDIDATES.index(Candidate(levels, classifier, "Within edges"))
