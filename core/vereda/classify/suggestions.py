"""Where another sample would teach a model most."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.classify.apply import model_bands
from vereda.classify.scores import probabilities
from vereda.engine import Array, Context, Image, Model, Operation, Shapes, Table, Window
from vereda.engine.footprints import Footprints
from vereda.engine.grid import WGS84
from vereda.engine.survey import survey
from vereda.engine.values import Cell

_PATCH_PX, _SQUARE_PX, _PIXELS_SURVEYED = 5, 80, 400_000
_CANDIDATES_PER_SQUARE = 12


def margin_uncertainty(scores: Array) -> Array:
    """How nearly the two likeliest classes tie: 0 is certain, 1 a dead heat.

    `scores` is (class, ...). The margin is from Scheffer, Decomain and Wrobel (2001).
    """
    ranked = np.sort(np.concatenate([np.zeros_like(scores[:1]), scores]), axis=0)
    return np.asarray(1 - (ranked[-1] - ranked[-2])).clip(0, 1)


def spread_out(worth: Array, places: Array, looks: Array, reach: float, count: int) -> list[int]:
    """The worthiest rows in turn, each discounted by its likeness to those already taken.

    A row keeps its whole worth once it is `reach` away in `places`, and two standard deviations of
    `looks`, from all of them. After the diversity criterion of Brinker (2003).
    """
    looks = looks / np.where((spread := looks.std(axis=0)) > 0, spread, 1)
    novelty, taken = np.ones(len(worth)), list[int]()
    while len(taken) < count and (merit := worth * novelty).max() > 0:
        taken.append(best := int(merit.argmax()))
        apart = (np.hypot(*(places - places[best]).T) / reach).clip(max=1)
        unlike = (np.sqrt(((looks - looks[best]) ** 2).mean(axis=1)) / 2).clip(0.1, 1)
        novelty = np.minimum(novelty, apart * np.sqrt(unlike))
    return taken


class Place(BaseModel):
    longitude: float
    latitude: float
    row: int
    column: int
    uncertainty: float = Field(description="0 is certain, and 1 a tie between two classes.")
    between: list[str] = Field(description="The two likeliest classes there.")


class Places(Table):
    type: Literal["places"] = "places"
    places: list[Place]

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [
            [place.longitude, place.latitude, place.uncertainty, *place.between]
            for place in self.places
        ]
        return [["Longitude", "Latitude", "Uncertainty", "Likeliest", "Or"], *rows]


class UncertainPlaces(Operation):
    """Suggest where to draw next: uncertain places that lie apart and look different.

    It judges patches of 5 by 5 pixels, since a lone uncertain pixel is mostly a mixed one on a
    boundary. Patches that touch a sample are passed over. A large scene is surveyed in scattered
    squares, so the time does not grow with it.
    """

    name = "uncertain_places"
    title = "Where to draw next"

    count: int = Field(default=10, ge=1, le=100, description="How many places to suggest.")

    def run(self, context: Context, image: Image, model: Model, drawn: Shapes | None) -> Places:
        image, grid = model_bands(image, model), image.grid
        covered = None if drawn is None else Footprints.of(drawn, grid)
        scored = probabilities(image, model)
        names = [band.name for band in scored.bands]

        def candidates(window: Window) -> tuple[int, Array]:
            """Rows of uncertainty, row, column, each class's score, and each feature."""
            block = image.read(window)
            features = block.floats()
            scores = scored.read(window).floats()
            doubt = margin_uncertainty(scores)
            if covered is not None:
                doubt[covered.mask(window)] = np.nan
            centres = np.mgrid[window.slices]
            patches = _patch_means(np.concatenate([doubt[None], centres, scores, features]))
            patches = patches[np.isfinite(patches[:, 0])]
            best = np.argsort(-patches[:, 0], kind="stable")[:_CANDIDATES_PER_SQUARE]
            return int(block.valid.sum()), patches[best]

        found = survey(candidates, grid, _SQUARE_PX, _PIXELS_SURVEYED, context)
        if not any(map(len, found)):
            note = "Every patch of the image is masked or already sampled."
            return Places(places=[], notes=(note,))
        doubt, centres, scores, looks = np.split(np.concatenate(found), [1, 3, 3 + len(names)], 1)
        reach = max(1, np.sqrt(np.prod(np.ptp(centres, axis=0) + 1) / self.count))
        longitudes, latitudes = grid.to_ground(centres[:, 1] + 0.5, centres[:, 0] + 0.5, WGS84)
        places = [
            Place(
                longitude=longitudes[n],
                latitude=latitudes[n],
                row=round(centres[n, 0]),
                column=round(centres[n, 1]),
                uncertainty=doubt[n, 0],
                between=[names[k] for k in np.argsort(-scores[n], kind="stable")[:2]],
            )
            for n in spread_out(doubt[:, 0], centres, looks, reach, self.count)
        ]
        return Places(places=places, notes=() if places else ("The model is sure everywhere.",))


def _patch_means(planes: Array) -> Array:
    """(patch, plane): the mean over each whole patch of (plane, row, column)."""
    down, across = (side // _PATCH_PX for side in planes.shape[1:])
    whole = planes[:, : down * _PATCH_PX, : across * _PATCH_PX]
    patches = whole.reshape(len(planes), down, _PATCH_PX, across, _PATCH_PX)
    return np.asarray(patches.mean(axis=(2, 4)).reshape(len(planes), down * across).T)
