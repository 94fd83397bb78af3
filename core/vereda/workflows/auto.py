"""Auto: choose features, classifier and smoothing, and write them out as ordinary steps."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.accuracy import Accuracy
from vereda.assess.cross_validation import pooled_accuracy, scarcity_notes
from vereda.assess.folds import Buffer, pixel_folds, positions_of
from vereda.assess.leaks import leak
from vereda.classify.blend import Blend
from vereda.engine import Array, Context, Grid, Image, Operation, Raster, Samples, Table
from vereda.engine.sampling import Pixels, thinned
from vereda.engine.values import Cell
from vereda.errors import UnsuitableInput
from vereda.features.parameters import chosen_bands
from vereda.workflows.auto_search.candidates import (
    CANDIDATES,
    CLASSIFIERS,
    FEATURES,
    SMOOTHINGS,
    Candidate,
)
from vereda.workflows.auto_search.choice import choose, nested, shows_boundaries
from vereda.workflows.auto_search.trial import Folded, Trial

_FOLDS, _BUFFER_PX, _CLUSTER_PX = 4, 8, 32
_LEARNERS, _JUDGES = 4000, 3000
_TOO_FEW = "Rating a recipe takes at least two samples in each of two classes."
_NESTED = (
    "Cross-validated, with Auto's choice made again inside each fold, so choosing does not "
    "inflate it. This rates the method on ground like the samples'. The 95% intervals resample "
    "whole polygons and points; only a probability sample estimates the whole map's accuracy."
)


class Tried(BaseModel):
    features: str
    classifier: str
    smoothing: str
    overall_accuracy: float | None = Field(description="For choosing only: the best is flattered.")
    allowed: bool = Field(description="False if it may blur boundaries that no sample checks.")


class AutoChoice(Table):
    type: Literal["auto"] = "auto"
    params: dict[str, dict[str, Any]] = Field(description="By operation: the recipe's three steps.")
    chosen: int = Field(description="A position in `candidates`.")
    candidates: list[Tried]
    accuracy: Accuracy | None = Field(description="By nested cross-validation.")
    forest_accuracy: float | None = Field(description="A plain random forest's, on the same folds.")

    def remarks(self) -> list[str]:
        """What a map made by this choice should say of it."""
        chosen = self.candidates[self.chosen]
        text = (
            f"Auto chose this recipe. Features: {chosen.features.lower()}; classifier: "
            f"{chosen.classifier.lower()}; smoothing: {chosen.smoothing.lower()}."
        )
        if self.accuracy is not None:
            text += (
                f" Nested cross-validation gives it {self.accuracy.overall_accuracy:.1%}, and a "
                f"plain random forest {self.forest_accuracy:.1%}."
            )
        return [text, *self.notes]

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [["Features", "Classifier", "Smoothing", "Trial accuracy", "Fate"]]
        for number, one in enumerate(self.candidates):
            fate = "Chosen" if number == self.chosen else "" if one.allowed else "May blur edges"
            rows.append([one.features, one.classifier, one.smoothing, one.overall_accuracy, fate])
        return rows


class Auto(Operation):
    """Choose the features, the classifier and the smoothing that suit the samples best.

    It tries a fixed list of recipes by spatial cross-validation inside the training samples, and
    leaves its usual one only for a clear gain. The accuracy it reports is nested (Varma and Simon
    2006). As a step it gives the choice; as the method of a classification it also makes the map.
    """

    name = "auto"
    title = "Auto"

    search: bool = Field(
        default=True, description="Off, it takes its usual recipe at once, and gives no accuracy."
    )
    skip_empty_classes: bool = Field(
        default=False, description=Blend.model_fields["skip_empty_classes"].description
    )
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats every random choice.")

    def run(self, context: Context, image: Image, samples: Samples) -> AutoChoice:
        usual = self._table(0, [None], np.ones(1, bool))
        if not self.search:
            return usual
        if reason := leak(context, samples):
            note = f"Auto took its usual recipe, because its trials would be inflated. {reason}"
            return usual.model_copy(update={"notes": (note,)})
        image, blend = chosen_bands(image, ()), Blend.model_validate(self._shared)
        pixels, _ = blend.gather(context.stage(0, 0.05, "Reading samples"), image, samples)
        folds = self._folds(pixels, image.grid)
        if folds is None:
            return usual.model_copy(update={"notes": (f"Auto took its usual recipe. {_TOO_FEW}",)})
        return self._searched(context, image, samples, Folded(pixels, folds))

    def _searched(
        self, context: Context, image: Raster, samples: Samples, every: Folded
    ) -> AutoChoice:
        legend, grid = samples.legend, image.grid
        learners = _share(every, _LEARNERS, _LEARNERS // 40, self.seed)
        judges = _share(every, _JUDGES, 1, self.seed + 1)
        trial = Trial(context.stage(0.05, 0.2, "Making features"), image, learners, judges, legend)
        buffer = Buffer(learners.pixels, grid, _BUFFER_PX)
        found = trial.run(context.stage(0.2, 1, "Trying recipes"), buffer, self.seed)

        truth = legend.map_codes(judges.pixels.codes)
        cells = np.column_stack([judges.pixels.groups, positions_of(judges.pixels, grid)])
        clusters = np.unique(cells // [1, _CLUSTER_PX, _CLUSTER_PX], axis=0, return_inverse=True)[1]
        checked = shows_boundaries(
            positions_of(every.pixels, grid), legend.map_codes(every.pixels.codes)
        )
        allowed = np.array([checked or candidate.keeps_boundaries for candidate in CANDIDATES])
        correct = found.outer == truth
        predicted = nested(found, truth, judges.folds, clusters, allowed)
        notes = scarcity_notes(every.pixels, legend, _FOLDS, _lone_classes(every))
        if len(learners.pixels) < len(every.pixels):
            notes.append(
                f"The trials learnt from {len(learners.pixels):,} pixels and were judged on "
                f"{len(judges.pixels):,}. The map learns from more, and is usually a little better."
            )
        accuracy = pooled_accuracy(judges.pixels, predicted, legend, notes, self.seed)
        rated = {
            "accuracy": accuracy.model_copy(update={"explanation": _NESTED}),
            "forest_accuracy": float((found.forest == truth).mean()),
        }
        table = self._table(choose(correct, clusters, allowed), correct.mean(1).tolist(), allowed)
        return table.model_copy(update=rated)

    def _folds(self, pixels: Pixels, grid: Grid) -> Array | None:
        """By block of ground, unless that strands more classes in one fold than by polygon."""
        splits = [
            Folded(pixels, pixel_folds(pixels, grid, _FOLDS, by, seed=self.seed))
            for by in ("block", "polygon")
        ]
        best = min(splits, key=lambda split: len(_lone_classes(split)))
        return best.folds if len(np.unique(pixels.codes)) - len(_lone_classes(best)) > 1 else None

    @property
    def _shared(self) -> dict[str, Any]:
        return self.model_dump(exclude={"search"})

    def _table(self, chosen: int, scores: list[float | None], allowed: Array) -> AutoChoice:
        winner: Candidate = CANDIDATES[chosen]
        return AutoChoice(
            params={
                "multiscale": {"levels": winner.levels},
                "blend": CLASSIFIERS[winner.classifier] | self._shared,
                "smooth_within_edges": SMOOTHINGS[winner.smoothing].model_dump(),
            },
            chosen=chosen,
            candidates=[
                Tried(
                    features=FEATURES[one.levels],
                    classifier=one.classifier,
                    smoothing=one.smoothing,
                    overall_accuracy=score,
                    allowed=bool(may),
                )
                for one, score, may in zip(CANDIDATES, scores, allowed, strict=False)
            ],
            accuracy=None,
            forest_accuracy=None,
        )


def _lone_classes(split: Folded) -> set[int]:
    """The classes that lie in one fold, and so cannot be learnt while they are judged."""
    pairs = np.unique(np.column_stack([split.pixels.codes, split.folds]), axis=0)
    codes, counts = np.unique_counts(pairs[:, 0])
    return set(codes[counts < 2].tolist())


def _share(every: Folded, most: int, floor: int, seed: int) -> Folded:
    """About `most` of the pixels, with the same class shares but for a `floor`."""
    sizes = np.bincount(every.pixels.codes) * most // len(every.pixels)
    kept = thinned(every.pixels, lambda code: max(floor, int(sizes[code])), seed)
    return replace(every, pixels=kept, folds=every.folds[np.isin(every.pixels.places, kept.places)])


class AutoAccuracy(Operation):
    """Give the error matrix of Auto's nested cross-validation."""

    name = "auto_accuracy"
    title = "Auto's accuracy"

    def run(self, context: Context, choice: AutoChoice) -> Accuracy:
        if not isinstance(choice, AutoChoice):
            raise UnsuitableInput("This needs the table that Auto makes.")
        if choice.accuracy is None:
            reason = " ".join(choice.notes) or "Its search was off."
            raise UnsuitableInput(f"Auto did not rate this map. {reason} Add test samples.")
        return choice.accuracy
