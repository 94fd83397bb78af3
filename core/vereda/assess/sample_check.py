"""Ask a model about its own training samples: a quick score, and the labels that it doubts."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.cross_validation import Folding, predict_out_of_fold
from vereda.classify.apply import model_bands
from vereda.classify.classifier import classifier_of, predictor_of
from vereda.engine import Array, Context, Image, Model, Samples, Table
from vereda.engine.sampling import Pixels, thinned
from vereda.engine.values import Cell
from vereda.errors import UnsuitableInput, listing

_CONTRADICTED_BELOW, _HELD_OUT_BELOW, _MISLABELLED_FROM = 0.75, 0.5, 2 / 3
_CONFUSABLE_FROM = 0.15
_FEWEST_TO_OUTVOTE = 2  # of two samples that disagree, either may be the wrong one


class Doubt(BaseModel):
    sample_id: int
    code: int
    verdict: Literal["mislabelled", "contradicted"]
    taken_for: int = Field(description="The code of the other class that most of its pixels get.")
    agreement: float = Field(description="The share of its pixels that the model gives its class.")
    held_out_agreement: float | None = Field(description="The same, by a model trained without it.")


class ClassScore(BaseModel):
    code: int
    name: str
    score: float | None = Field(description="The share of its held-out pixels that were right.")


class SampleCheck(Table):
    """A guide while drawing. It is not the accuracy of any map."""

    type: Literal["sample_check"] = "sample_check"
    score: float | None = Field(description="Over the classes that have a score, from 0 to 1.")
    classes: list[ClassScore]
    doubts: list[Doubt] = Field(description="The likeliest mistakes first, up to a limit.")
    doubt_count: int

    def rows(self) -> list[list[Cell]]:
        names = {entry.code: entry.name for entry in self.classes}
        header: list[Cell] = ["Sample", "Class", "Verdict", "Taken for", "Agreement", "Held out"]
        rows = [header]
        for doubt in self.doubts:
            about: list[Cell] = [doubt.sample_id, names[doubt.code], doubt.verdict]
            rows.append([*about, names[doubt.taken_for], doubt.agreement, doubt.held_out_agreement])
        return rows


def doubts(pixels: Pixels, samples: Samples, fitted: Array, held_out: Array) -> list[Doubt]:
    """The samples that the predictions go against, in terms of the map's classes.

    `fitted` and `held_out` give each pixel a map code. The latter is -1 where there is none.
    """
    labels, owner, count = samples.legend.map_codes(samples.codes), pixels.samples, len(samples)
    sizes = np.bincount(owner, minlength=count)

    def share(chosen: Array) -> Array:
        return np.asarray(np.bincount(owner, chosen, count) / sizes.clip(1))

    def others_of_class(values: Array) -> Array:
        return np.asarray(np.bincount(samples.codes, values)[samples.codes] - values)

    peers = others_of_class(sizes > 0)

    def rival(predicted: Array) -> tuple[Array, Array, Array]:
        """Each sample's commonest wrong code, its share there, and its mean share in the peers."""
        codes, (most, usual) = np.zeros(count, np.int64), np.zeros((2, count))
        for code in np.unique(predicted[predicted >= 0]):
            found = share(predicted == code) * (labels != code)
            more = found > most
            codes[more], most[more] = code, found[more]
            usual[more] = (others_of_class(found) / peers.clip(1))[more]
        return codes, most, usual

    agreement, unseen = share(fitted == labels[owner]), share(held_out == labels[owner])
    judged = share(held_out >= 0) > 0
    fitted_rival, (unseen_rival, rival_share, usual_share) = rival(fitted)[0], rival(held_out)
    outvoted = judged & (peers >= _FEWEST_TO_OUTVOTE) & (unseen < _HELD_OUT_BELOW)
    # If its peers go the same way, the classes are just hard to tell apart.
    mislabelled = outvoted & (rival_share >= _MISLABELLED_FROM) & (usual_share < _CONFUSABLE_FROM)
    doubted = np.flatnonzero((sizes > 0) & (outvoted | (agreement < _CONTRADICTED_BELOW)))
    order = np.lexsort((-sizes[doubted], (agreement + unseen)[doubted], ~mislabelled[doubted]))
    return [
        Doubt(
            sample_id=int(samples.ids[n]),
            code=int(labels[n]),
            verdict="mislabelled" if mislabelled[n] else "contradicted",
            taken_for=int(unseen_rival[n] if outvoted[n] else fitted_rival[n]),
            agreement=agreement[n],
            held_out_agreement=unseen[n] if judged[n] else None,
        )
        for n in doubted[order]
    ]


class CheckSamples(Folding):
    """Score a model quickly on its training samples, and find the labels that it doubts.

    Each sample is predicted by a model trained without it. It is likely mislabelled if two thirds
    of its pixels then go to one other class, for which the rest of its class is seldom taken. It is
    contradicted if most go to other classes, or if the model that did learn from it still gets a
    quarter wrong. After Brodley and Friedl (1999).
    """

    name = "check_samples"
    title = "Check samples"

    training_pixels: int = Field(
        default=5000, ge=100, description="The folds learn from about so many pixels at most."
    )
    most_listed: int = Field(default=500, ge=1, description="How many doubted samples to list.")

    def run(self, context: Context, image: Image, samples: Samples, model: Model) -> SampleCheck:
        classifier = classifier_of(model).model_copy(update={"tune": False})
        image, legend = model_bands(image, model), samples.legend
        pixels, _ = classifier.gather(context.stage(0, 0.1), image, samples)
        sizes = np.bincount(pixels.codes) * self.training_pixels // len(pixels)
        floor = max(self.training_pixels // 25, 2 * classifier.fewest_pixels(len(image.bands)))
        kept = thinned(pixels, lambda code: max(floor, int(sizes[code])), self.seed)
        learners = np.isin(pixels.places, kept.places)
        folds, buffer = self.folds_of(pixels, image.grid)
        try:
            predicted, unscored = predict_out_of_fold(
                context.stage(0.1, 1),
                classifier,
                pixels,
                folds,
                legend,
                image.bands,
                lambda held: buffer(held) & learners,
            )
        except UnsuitableInput:  # too few samples for a score, but the model can still object
            predicted, unscored = pixels.codes, set(np.unique(pixels.codes).tolist())
        judged = ~np.isin(pixels.codes, list(unscored))
        held_out = np.where(judged, legend.map_codes(predicted), -1)
        truth = legend.map_codes(pixels.codes)

        def score(among: Array) -> float | None:
            return float((held_out == truth)[among].mean()) if among.any() else None

        fitted = legend.map_codes(model.info.codes)[predictor_of(model).labels(pixels.features)]
        doubted = doubts(pixels, samples, fitted, held_out)
        names = listing(legend[code].name for code in sorted(unscored))
        notes = [f"Too few samples to score {names}. Draw more, well apart."] if unscored else []
        return SampleCheck(
            score=score(judged),
            classes=[
                ClassScore(code=code, name=legend[code].name, score=score(judged & (truth == code)))
                for code in np.union1d(truth, legend.map_codes(model.info.codes)).tolist()
            ],
            doubts=doubted[: self.most_listed],
            doubt_count=len(doubted),
            notes=(*notes, *buffer.notes()),
        )
