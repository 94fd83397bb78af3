"""How one scene of an ensemble learns from the sites that it shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from pydantic import Field

from vereda.classify.classifier import Classifier
from vereda.engine import Array, Band, Context, Legend, Model, Raster, Samples
from vereda.engine.bands import Frozen
from vereda.engine.places import values_at
from vereda.engine.sampling import Pixels
from vereda.engine.values import ModelInfo
from vereda.errors import UnsuitableInput, listing
from vereda.features.series import own_dates
from vereda.prepare.mask import ClassRef, class_codes
from vereda.prepare.water import LAND, WATER
from vereda.workflows.compare import Method
from vereda.workflows.ensemble.sites import site_pixels

IN_SHADOW = Band(name="In shadow", role="quality")
WET = Band(name="Land or water", role="quality")
DISTANCES = ("Distance to the shore", "Distance to shapes")


class Training(Frozen):
    """The choices that are the same for every scene."""

    method: Method = Field(
        default=Method(op="forest", params={"trees": 500, "balance": "oversample"}),
        description="Each scene's classifier, with its parameters.",
    )
    mask_shadows: bool = Field(default=True, description="Treat cloud shadow as a gap.")
    exposed: tuple[ClassRef, ...] = Field(
        default=(),
        max_length=1000,
        description="Classes that lie above water. Their sites do not train a scene that shows "
        "water there.",
    )
    submerged: tuple[ClassRef, ...] = Field(
        default=(),
        max_length=1000,
        description="Classes that lie under water. Their sites do not train a scene that shows "
        "land there.",
    )

    def states(self, legend: Legend) -> tuple[list[int], list[int]]:
        """The codes of the exposed classes and of the submerged ones, sub-classes included."""
        dry, wet = class_codes(legend, self.exposed), class_codes(legend, self.submerged)
        if both := set(dry) & set(wet):
            names = listing(legend[code].name for code in sorted(both))
            raise UnsuitableInput(f"Listed as both exposed and submerged: {names}. Choose one.")
        heirs = [entry for entry in legend.classes if entry.code not in dry + wet]
        return (
            dry + [entry.code for entry in heirs if entry.parent in dry],
            wet + [entry.code for entry in heirs if entry.parent in wet],
        )


@dataclass(frozen=True, eq=False)
class View:
    """What one scene shows at some places."""

    bands: tuple[Band, ...]
    values: Array
    """(band, place), with NaN in gaps."""

    @classmethod
    def at(cls, context: Context, image: Raster, places: Array) -> "View":
        return cls(image.bands, values_at(context, image, places))

    @property
    def feature_bands(self) -> list[Band]:
        return [band for band in self.bands if band.role != "quality"]

    def without(self, names: Sequence[str]) -> "View":
        kept = [n for n, band in enumerate(self.bands) if band.name not in names]
        return View(tuple(self.bands[n] for n in kept), self.values[kept])

    def features(self, chosen: Array) -> Array:
        return np.ascontiguousarray(self.values[self._is_feature][:, chosen])

    def clear(self, mask_shadows: bool) -> Array:
        valid = np.isfinite(self.values[self._is_feature]).all(axis=0)
        return np.asarray(valid & ~(mask_shadows & (self._flags(IN_SHADOW) == 1)))

    def mismatched(self, codes: Array, dry: list[int], wet: list[int]) -> Array:
        """Where the scene shows water on an exposed class, or land on a submerged one."""
        shown = self._flags(WET)
        return np.asarray(
            (np.isin(codes, dry) & (shown == WATER)) | (np.isin(codes, wet) & (shown == LAND))
        )

    @property
    def _is_feature(self) -> Array:
        return np.array([band.role != "quality" for band in self.bands])

    def _flags(self, wanted: Band) -> Array:
        found = [
            row for row, b in zip(self.values, self.bands, strict=True) if b.name == wanted.name
        ]
        return found[0] if found else np.full(self.values.shape[1], np.nan)


def scene_name(number: int, image: Raster) -> str:
    date = own_dates(image)[0]
    return f"Scene {number}" + (f" ({date})" if date else "")


def training_view(
    context: Context, image: Raster, samples: Samples, classifier: Classifier
) -> tuple[Pixels, View, list[str]]:
    pixels, notes = site_pixels(
        context.stage(0, 0.2), samples, image.grid, classifier.max_pixels, classifier.seed
    )
    return pixels, View.at(context.stage(0.2, 1), image, pixels.places), notes


def train_scene(
    context: Context, training: Training, sites: Pixels, view: View, legend: Legend
) -> Model:
    """The model of the classes that the scene shows. One with no classes says why in its note."""
    classifier, bands = training.method.classifier, view.feature_bands
    usable = view.clear(training.mask_shadows)
    usable &= ~view.mismatched(sites.codes, *training.states(legend))
    codes, sizes = np.unique_counts(sites.codes[usable])
    fewest = classifier.fewest_pixels(len(bands))
    learnt = codes[sizes >= fewest]
    if len(np.unique(legend.map_codes(learnt))) > 1:
        usable &= np.isin(sites.codes, learnt)
        pixels = replace(sites.subset(usable), features=view.features(usable))
        try:
            return classifier.train(context, pixels, legend, bands)
        except UnsuitableInput as error:
            reason = str(error)
    elif not len(codes):
        reason = "No training site is clear in it."
    elif fewest == 1:
        reason = f"Only '{legend[codes[0]].name}' is clear in it."
    else:
        reason = f"Fewer than two classes have the {fewest} clear pixels that the method needs."
    info = ModelInfo(
        method=classifier.name,
        params=classifier.model_dump(mode="json"),
        bands=tuple(bands),
        legend=Legend(),
        codes=(),
        training_pixels=(),
        notes=(reason,),
    )
    return Model(info, {})
