"""The fixed list of recipes among which Auto chooses."""

from itertools import product
from typing import NamedTuple

from vereda.classify.blend import Blend
from vereda.classify.smooth_edges import SmoothWithinEdges

FEATURES = {
    4: "Textures up to 31 pixels wide",
    5: "Textures up to 63 pixels wide",
    0: "Bands, components and ratios",
}
"""By the levels of the multi-scale features."""
CLASSIFIERS = {
    "Even blend": {},
    "Extra trees": {"kernel_weight": 0.0, "linear_weight": 0.0, "gaussian_weight": 0.0},
    "Smooth blend": {"trees_weight": 0.1, "linear_weight": 0.3},
}
SMOOTHINGS = {
    "Within edges": SmoothWithinEdges(sigma=3.5, edge_strength=0.3),
    "Light": SmoothWithinEdges(sigma=1.5, edge_strength=1, detail=0),
    "Wide": SmoothWithinEdges(sigma=6, edge_strength=0.1, detail=0),
    "Across edges": SmoothWithinEdges(sigma=3.5, edge_strength=0.01, detail=0),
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
"""The first is the usual one, which stands unless the samples clearly favour another."""
