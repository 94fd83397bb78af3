"""Choose among the candidates, and rate the choosing itself."""

import numpy as np

from vereda.engine import Array
from vereda.workflows.auto_search.trial import Predictions

_STANDARD_ERRORS = 1.5
_MEETING_PX, _MEETING_SHARE = 3, 0.03


def choose(correct: Array, clusters: Array, allowed: Array) -> int:
    """The candidate whose gain over the first is surest. `correct` is (candidate, pixel).

    With few samples the best score is mostly luck, so a gain counts only by what exceeds its
    standard error, with room to spare. Pixels of one cluster rise and fall together.
    """
    differences = correct.astype(np.int64) - correct[0]
    gains = np.stack([np.bincount(clusters, row) for row in differences])
    surplus = gains.sum(axis=1) - _STANDARD_ERRORS * np.sqrt((gains * gains).sum(axis=1))
    return int(np.where(allowed, surplus, -np.inf).argmax())


def nested(
    found: Predictions, truth: Array, folds: Array, clusters: Array, allowed: Array
) -> Array:
    """Each pixel's code by the candidate that was chosen, and trained, without its fold."""
    predicted = np.empty_like(truth)
    for fold in np.unique(folds):
        held = folds == fold
        chosen = choose((found.inner[fold] == truth)[:, ~held], clusters[~held], allowed)
        predicted[held] = found.outer[chosen, held]
    return predicted


def shows_boundaries(positions: Array, codes: Array) -> bool:
    """Whether samples of different classes meet. If not, blurring a boundary would cost nothing."""
    from scipy.spatial import KDTree

    meeting = 0
    for code in np.unique(codes):
        others = KDTree(positions[codes != code])
        gaps, _ = others.query(positions[codes == code], distance_upper_bound=_MEETING_PX + 0.5)
        meeting += int(np.isfinite(gaps).sum())
    return meeting >= _MEETING_SHARE * len(codes)
