"""Accuracy and coverage against the number of scenes that vote."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.engine import Context, Image, Model, Operation, Samples, Table
from vereda.engine.values import Cell
from vereda.workflows.ensemble.ballots import NO_VOTE, Ballot
from vereda.workflows.ensemble.jury import Jury, check_voters

Range = tuple[float, float]


class CurvePoint(BaseModel):
    scenes: int
    subsets: int
    accuracy: float | None = Field(description="The subsets' mean, over the pixels they cover.")
    accuracy_range: Range | None = Field(description="From 2.5% to 97.5% of the subsets.")
    coverage: float = Field(description="The mean share of the test pixels that get a vote.")
    coverage_range: Range


class SingleScene(BaseModel):
    name: str
    votes: bool = Field(description="False for a scene that could not be trained.")
    training_pixels: int = Field(description="After balancing.")
    sites: int = Field(description="The test samples that it shows, wholly or in part.")
    coverage: float
    accuracy: float | None
    ensemble_accuracy: float | None = Field(description="Of all the scenes, on the same pixels.")


class SceneCurve(Table):
    type: Literal["scene_curve"] = "scene_curve"
    points: list[CurvePoint]
    scenes: list[SingleScene]
    test_sites: int
    covered_sites: int = Field(description="Those on which any scene votes.")
    test_pixels: int

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [
            ["Scenes", "Subsets", "Accuracy", "2.5%", "97.5%", "Coverage", "2.5%", "97.5%"]
        ]
        for p in self.points:
            accuracy = p.accuracy, *(p.accuracy_range or (None, None))
            rows.append([p.scenes, p.subsets, *accuracy, p.coverage, *p.coverage_range])
        rows += [[], ["Scene", "Test sites", "Accuracy", "Ensemble on the same pixels", "Coverage"]]
        rows += [
            [s.name, s.sites, s.accuracy, s.ensemble_accuracy, s.coverage] for s in self.scenes
        ]
        every = self.points[-1]
        return [*rows, ["Ensemble", self.covered_sites, every.accuracy, None, every.coverage]]


def subsets_of(count: int, size: int, most: int, seed: int) -> list[tuple[int, ...]]:
    """`most` different subsets drawn at random, or all of them if there are no more."""
    if math.comb(count, size) <= most:
        return list(combinations(range(count), size))
    random, drawn = np.random.default_rng([seed, size]), set[tuple[int, ...]]()
    while len(drawn) < most:
        drawn.add(tuple(sorted(random.choice(count, size, replace=False).tolist())))
    return sorted(drawn)


class MeasureSceneCurve(Operation):
    """Measure accuracy and coverage on test samples against the number of scenes that vote.

    For each number, random subsets of the scenes vote. Accuracy counts only the pixels that get a
    vote, so read it beside the coverage. The table also rates each scene alone. Only the pixels
    under the samples are classified. After Knudby et al. (2014).
    """

    name = "scene_curve"
    title = "Accuracy against scenes"

    mask_shadows: bool = Field(default=True, description="Treat cloud shadow as a gap.")
    subsets: int = Field(default=100, ge=1, le=1000, description="How many of each size to try.")
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats the subsets.")

    def run(
        self,
        context: Context,
        images: list[Image],
        models: list[Model],
        samples: Samples,
        reference: Samples,
    ) -> SceneCurve:
        check_voters(images, models)
        jury = Jury(context.stage(0, 0.4), images, samples, reference)
        ballots = jury.ballots(models, self.mask_shadows)
        voting = [own for own, model in zip(ballots, models, strict=True) if model.info.codes]
        sizes, voted = range(1, len(voting) + 1), jury.count(voting)
        points = context.stage(0.4, 1).map(lambda size: self._point(jury, voting, size), sizes)
        scenes = [
            SingleScene(
                name=name,
                votes=bool(model.info.codes),
                training_pixels=sum(model.info.training_pixels),
                sites=jury.sites(own.choices != NO_VOTE),
                coverage=jury.coverage(own.choices),
                accuracy=jury.accuracy(own.choices),
                ensemble_accuracy=jury.accuracy(voted, own.choices != NO_VOTE),
            )
            for name, model, own in zip(jury.names, models, ballots, strict=True)
        ]
        left_out = [note for model in models if not model.info.codes for note in model.notes]
        return SceneCurve(
            notes=(*left_out, *jury.notes),
            points=list(points),
            scenes=scenes,
            test_sites=jury.sites(),
            covered_sites=jury.sites(voted != NO_VOTE),
            test_pixels=len(jury.pixels),
        )

    def _point(self, jury: Jury, ballots: Sequence[Ballot], size: int) -> CurvePoint:
        accuracies, coverages = [], []
        for subset in subsets_of(len(ballots), size, self.subsets, self.seed):
            voted = jury.count([ballots[n] for n in subset])
            coverages.append(jury.coverage(voted))
            if (accuracy := jury.accuracy(voted)) is not None:
                accuracies.append(accuracy)
        return CurvePoint(
            scenes=size,
            subsets=len(coverages),
            accuracy=float(np.mean(accuracies)) if accuracies else None,
            accuracy_range=_range(accuracies) if accuracies else None,
            coverage=float(np.mean(coverages)),
            coverage_range=_range(coverages),
        )


def _range(values: Sequence[float]) -> Range:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
