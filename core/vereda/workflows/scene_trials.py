"""Train an ensemble again with one choice changed, and judge both on the same test sites."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.accuracy import Accuracy
from vereda.assess.comparison import paired_tests
from vereda.assess.tally import Tally
from vereda.engine import Array, Context, Image, Model, Operation, Raster, Samples, Table
from vereda.engine.values import Cell
from vereda.errors import counted
from vereda.workflows.compare import MAX_METHODS, Method
from vereda.workflows.ensemble.ballots import NO_VOTE, Ballot
from vereda.workflows.ensemble.jury import Jury, check_voters
from vereda.workflows.ensemble.scene import DISTANCES, Training, train_scene, training_view


class Trial(BaseModel):
    name: str
    scenes: int = Field(description="How many could be trained.")
    single_accuracy: float | None = Field(description="The mean of the scenes, each alone.")
    single_deviation: float | None = Field(description="Their standard deviation.")
    coverage: float
    accuracy: Accuracy | None = Field(description="Of their vote, over the pixels it covers.")
    difference: float | None = Field(
        default=None, description="This vote's accuracy less the first's, where both have a class."
    )
    interval: tuple[float, float] | None = Field(default=None, description="The difference's, 95%.")
    p_value: float | None = Field(default=None, description="McNemar's; a polygon counts once.")


class SceneTrials(Table):
    type: Literal["scene_trials"] = "scene_trials"
    trials: list[Trial] = Field(description="The first is the ensemble that made the map.")

    def rows(self) -> list[list[Cell]]:
        heading: list[Cell] = ["Trial", "Scenes", "Single scenes", "Deviation", "Ensemble"]
        heading += ["Coverage", "Quantity disagreement", "Difference", "95% from", "to", "p"]
        return [heading] + [
            [
                *(t.name, t.scenes, t.single_accuracy, t.single_deviation),
                t.accuracy.overall_accuracy if t.accuracy else None,
                t.coverage,
                t.accuracy.quantity_disagreement if t.accuracy else None,
                *(t.difference, *(t.interval or (None, None)), t.p_value),
            ]
            for t in self.trials
        ]


@dataclass(frozen=True)
class _Variant:
    name: str
    training: Training
    without: tuple[str, ...] = ()


class MeasureSceneTrials(Training, Operation):
    """Rate single scenes and their vote with other classifiers, or with one step left out.

    Every scene is trained again for each trial, and only the pixels under the test samples are
    classified. Each vote is tested against that of the given models, on the pixels that both
    cover. Quantity disagreement is the bias in class totals that balancing is meant to reduce
    (Pontius and Millones 2011). After Knudby et al. (2014).
    """

    name = "scene_trials"
    title = "Ensemble trials"

    rivals: tuple[Method, ...] = Field(
        default=(), max_length=MAX_METHODS, description="Other classifiers to try."
    )
    effects: bool = Field(
        default=True, description="Try the opposite of shadow masking, balancing and distances."
    )

    def run(
        self,
        context: Context,
        images: list[Image],
        models: list[Model],
        samples: Samples,
        reference: Samples,
    ) -> SceneTrials:
        check_voters(images, models)
        jury = Jury(context.stage(0, 0.1), images, samples, reference)
        notes = list(jury.notes)
        variants = [
            _Variant(rival.classifier.title, self.model_copy(update={"method": rival}))
            for rival in self.rivals
        ]
        variants += self._effects(jury, notes) if self.effects else []
        ballots = jury.ballots(models, self.mask_shadows)
        first = jury.count(ballots)
        called = "As mapped" if self.effects else self.method.classifier.title
        trials = [_trial(jury, called, models, ballots)]
        for n, variant in enumerate(variants):
            span = 0.1 + 0.9 * n / len(variants), 0.1 + 0.9 * (n + 1) / len(variants)
            own = _retrained(context.stage(*span, variant.name), variant, images, samples)
            ballots = jury.ballots(own, variant.training.mask_shadows, variant.without)
            trials.append(_trial(jury, variant.name, own, ballots, first))
            failed = [
                m for m, was in zip(own, models, strict=True) if was.info.codes and not m.info.codes
            ]
            if failed:
                scenes = counted(len(failed), "more scene")
                notes.append(f"{variant.name} left out {scenes}. {failed[0].notes[0]}")
        return SceneTrials(notes=tuple(notes), trials=trials)

    def _effects(self, jury: Jury, notes: list[str]) -> list[_Variant]:
        variants = []
        if any((view.clear(True) != view.clear(False)).any() for view in jury.views):
            other = self.model_copy(update={"mask_shadows": not self.mask_shadows})
            variants.append(_Variant(_toggled(self.mask_shadows, "shadow masking"), other))
        else:
            notes.append(
                "Shadow masking was not tried: no test pixel is marked as shadow, or the scenes "
                "came with their shadows already masked."
            )
        balanced = self.method.classifier.balance != "none"
        params = self.method.params | {"balance": "none" if balanced else "oversample"}
        other = self.model_copy(update={"method": Method(op=self.method.op, params=params)})
        variants.append(_Variant(_toggled(balanced, "balancing"), other))
        if any(band.name in DISTANCES for view in jury.views for band in view.bands):
            variants.append(_Variant("Without distance features", self, DISTANCES))
        else:
            notes.append("Distance features were not tried: no scene has any.")
        return variants


def _toggled(used: bool, what: str) -> str:
    return f"{'Without' if used else 'With'} {what}"


def _retrained(
    context: Context, variant: _Variant, images: Sequence[Raster], samples: Samples
) -> list[Model]:
    models, training = [], variant.training
    for n, image in enumerate(images):
        stage = context.stage(n / len(images), (n + 1) / len(images))
        sites, view, _ = training_view(
            stage.stage(0, 0.2), image, samples, training.method.classifier
        )
        view = view.without(variant.without)
        models.append(train_scene(stage.stage(0.2, 1), training, sites, view, samples.legend))
    return models


def _trial(
    jury: Jury,
    name: str,
    models: Sequence[Model],
    ballots: Sequence[Ballot],
    first: Array | None = None,
) -> Trial:
    voted, sites = jury.count(ballots), jury.pixels
    singles = [found for own in ballots if (found := jury.accuracy(own.choices)) is not None]
    covered = voted != NO_VOTE
    tally = Tally.of([(sites.groups[covered], jury.codes[voted[covered]], sites.codes[covered])])
    trial = Trial(
        name=name,
        scenes=sum(bool(model.info.codes) for model in models),
        single_accuracy=float(np.mean(singles)) if singles else None,
        single_deviation=float(np.std(singles, ddof=1)) if len(singles) > 1 else None,
        coverage=jury.coverage(voted),
        accuracy=Accuracy.of(tally, jury.legend, "held_out") if covered.any() else None,
    )
    if first is not None and (both := covered & (first != NO_VOTE)).any():
        right = {n: jury.right(choices)[both] for n, choices in enumerate((voted, first))}
        (test,) = paired_tests(right, sites.groups[both])
        trial.difference, trial.interval, trial.p_value = (
            test.difference,
            test.interval,
            test.p_value,
        )
    return trial
