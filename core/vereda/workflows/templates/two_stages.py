from collections.abc import Sequence
from typing import ClassVar, Literal

from pydantic import Field

from vereda.engine import Band, BandRef
from vereda.features.patches import METRICS, Metric
from vereda.features.tasseled_cap import SETS, SetName
from vereda.workflows.templates import TEST, TRAINING, Draft, Slot, Template
from vereda.workflows.templates.bands import band_numbers, classified, roles_of


class TwoStages(Template):
    """Classify twice: by spectra, then by the first map's probabilities and patch shapes.

    The second forest learns only from maps made without the samples that it is looking at, so the
    scene is classified once for each fold and once more. It may well be no better than the first.
    """

    name = "two-stages"
    title = "Two stages with patch metrics"
    study = "Treglia et al., undated summary"
    slots: ClassVar = {
        "scene": Slot(kind="image", title="Scene", suits="optical"),
        "training": TRAINING,
        "test": TEST,
    }

    bands: tuple[BandRef, ...] = Field(
        default=(), max_length=300, description="For the first stage. None means the reflective."
    )
    ndvi: bool = Field(default=True, title="NDVI", description="Add it to the bands.")
    tasseled_cap: Literal["auto", "none", SetName] = Field(
        default="auto", description="The coefficients. Auto goes by the bands' roles and units."
    )
    trees: int = Field(default=500, ge=1, le=2000, description="In each forest.")
    metrics: tuple[Metric, ...] = Field(
        default=METRICS, min_length=1, description="The patch metrics that the second stage sees."
    )
    keep_bands: bool = Field(default=False, description="Give it the first stage's bands too.")
    folds: int = Field(default=5, ge=2, le=20, description="How many parts the samples form.")
    skip_empty_classes: bool = Field(
        default=False,
        description="Map the other classes when all of a class's samples miss the valid pixels.",
    )
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats every random choice.")

    def write(self, draft: Draft) -> str:
        image = self._features(draft)
        forest = {"trees": self.trees, "seed": self.seed}
        first = classified(
            draft, "first", image, "forest", skip_empty_classes=self.skip_empty_classes, **forest
        )
        seen = {"metrics": self.metrics, "keep_bands": self.keep_bands}
        given = {"image": image, "model": "first.model"}
        training = {
            "method": {"op": "forest", "params": forest},
            "folds": self.folds,
            "seed": self.seed,
        }
        model = draft.add(
            "second.model", "second_stage", seen | training, sites="training", **given
        )
        patches = draft.add("second.features", "second_stage_features", seen, **given)
        second = draft.add("second.map", "classify", image=patches, model=model)
        draft.enter(first, "Spectral features", "First stage")
        draft.enter(second, "Probabilities and patch metrics", "Second stage")
        draft.show(first, "First stage")
        draft.show(second, "Second stage")
        return draft.comparison(seed=self.seed)

    def _features(self, draft: Draft) -> str:
        numbers = band_numbers(draft, "scene", self.bands)
        bands = [draft.given["scene"].bands[number - 1] for number in numbers]
        layers = [draft.add("bands", "select_bands", {"bands": numbers}, image="scene")]
        if self.ndvi and {"red", "nir"} <= roles_of(bands):
            layers.append(draft.add("ndvi", "index", {"name": "ndvi"}, image="bands"))
        elif self.ndvi:
            draft.notes.append("Left out, for want of red and near-infrared bands: NDVI.")
        if self.tasseled_cap != "none":
            chosen = _coefficients(bands) if self.tasseled_cap == "auto" else self.tasseled_cap
            if lacking := [role for role in SETS[chosen].roles if role not in roles_of(bands)]:
                draft.notes.append(f"Left out, for want of {', '.join(lacking)}: the tasseled cap.")
            else:
                layers.append(
                    draft.add("cap", "tasseled_cap", {"coefficients": chosen}, image="bands")
                )
        return draft.add("features", "stack", images=layers)


def _coefficients(bands: Sequence[Band]) -> SetName:
    """A template sees bands and not the sensor, which the red edge and the coastal band betray."""
    roles, units = roles_of(bands), bands[0].units
    if "rededge" in roles:
        return "msi_toa_6" if "swir1" in roles else "rapideye_toa"
    if units == "surface_reflectance":
        return "oli_surface" if "coastal" in roles else "tm_surface"
    if "coastal" in roles:
        return "oli_toa"
    return "etm_toa" if units == "toa_reflectance" else "tm5_dn"
