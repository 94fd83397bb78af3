"""Each scene's vote at some places, and the count among any of the scenes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vereda.classify.classifier import classifier_of, predictor_of
from vereda.classify.vote import count_votes
from vereda.engine import Array, Model
from vereda.workflows.ensemble.scene import View

NO_VOTE = -1


@dataclass(frozen=True, eq=False)
class Ballot:
    choices: Array
    """A position among the map's codes, or `NO_VOTE`."""
    scores: Array | None
    """(class, place), or None from a method that gives no probabilities."""


class Voter:
    """A scene's model, answering in the classes of the whole map: the scene may lack some."""

    def __init__(self, model: Model, codes: Array, mask_shadows: bool) -> None:
        self._classes, self._mask_shadows = len(codes), mask_shadows
        self._predictor = predictor_of(model) if model.info.codes else None
        self._scored = classifier_of(model).gives_probabilities
        if self._predictor is not None:
            self._positions = np.searchsorted(codes, model.info.legend.map_codes(model.info.codes))

    def ballot(self, view: View) -> Ballot:
        clear = view.clear(self._mask_shadows)
        choices = np.full(len(clear), NO_VOTE, np.int16)
        scores = np.zeros((self._classes, len(clear)), np.float32) if self._scored else None
        if self._predictor is not None and clear.any():
            features = view.features(clear)
            choices[clear] = self._positions[self._predictor.labels(features)]
            if scores is not None:
                for row, own in zip(self._positions, self._predictor.scores(features), strict=True):
                    scores[row, clear] += own
        return Ballot(choices, scores)


def winners(ballots: Sequence[Ballot], classes: int) -> Array:
    """Each place's winning position, or `NO_VOTE`. Scores are summed only where votes tie."""
    choices = np.stack([ballot.choices for ballot in ballots])
    winner, cast, _, tied = count_votes(choices, classes)
    scores = [ballot.scores for ballot in ballots if ballot.scores is not None]
    if len(scores) == len(ballots) and len(ties := np.flatnonzero(tied)):
        strength = np.zeros((classes, len(ties)), np.float32)
        for own in scores:
            strength += own[:, ties]
        winner[ties] = count_votes(choices[:, ties], classes, strength)[0]
    return np.where(cast > 0, winner.astype(np.int64), NO_VOTE)
