"""What a model has learnt, in a form that people can read."""

from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.classify.arrays import checked, refusing_damage
from vereda.classify.classifier import classifier_of, predictor_of
from vereda.classify.tuning import spelt
from vereda.engine import Context, Model, Operation, Table
from vereda.engine.values import Cell

_MAX_RULES = 500
_MAX_DEPTH = 200  # as deep as a tree can be grown
_MAX_CURVE_POINTS = 400


class TrainedClass(BaseModel):
    name: str
    colour: str
    pixels: int
    categories: int | None = Field(default=None, description="ARTMAP's, over all its networks.")
    support_vectors: int | None = None


class Rule(BaseModel):
    conditions: list[str]
    name: str
    colour: str
    pixels: int
    purity: float = Field(description="The share of its training pixels that are of its class.")


class Epoch(BaseModel):
    epoch: int
    training_error: float
    validation_error: float


class Trial(BaseModel):
    setting: str
    accuracy: float = Field(description="On held-out training samples. The best one flatters.")


class ModelDetails(Table):
    type: Literal["model_details"] = "model_details"
    method: str
    title: str
    params: dict[str, Any]
    bands: list[str]
    classes: list[TrainedClass]
    rules: list[Rule] = Field(default=[], description="A tree's 500 rules with the most pixels.")
    rule_count: int = 0
    curve: list[Epoch] = Field(default=[], description="At most 401 epochs, evenly spaced.")
    kept_epoch: int | None = None
    tuning: list[Trial] = Field(default=[], description="The best first.")

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [["Class", "Training pixels", "Categories", "Support vectors"]]
        rows += [[c.name, c.pixels, c.categories, c.support_vectors] for c in self.classes]
        if self.rules:
            rows += [[], ["If", "Then", "Training pixels", "Purity"]]
            rows += [[" and ".join(r.conditions), r.name, r.pixels, r.purity] for r in self.rules]
        if self.curve:
            rows += [[], ["Epoch", "Training error", "Validation error"]]
            rows += [[e.epoch, e.training_error, e.validation_error] for e in self.curve]
        if self.tuning:
            rows += [[], ["Setting", "Held-out accuracy"]]
            rows += [[trial.setting, trial.accuracy] for trial in self.tuning]
        return rows


def describe(model: Model) -> ModelDetails:
    predictor_of(model)
    info, arrays, classifier = model.info, model.arrays, classifier_of(model)
    entries = [info.legend[code] for code in info.codes]
    details = ModelDetails(
        method=info.method,
        title=classifier.title,
        params=classifier.model_dump(mode="json"),
        bands=[band.name for band in info.bands],
        classes=[
            TrainedClass(name=entry.name, colour=entry.colour, pixels=pixels)
            for entry, pixels in zip(entries, info.training_pixels, strict=True)
        ],
        notes=info.notes,
    )
    with refusing_damage():
        if info.method == "tree":
            details.rules, details.rule_count = _rules(model), len(arrays["feature"]) + 1
        elif info.method == "mlp":
            curve = checked(arrays, "curve", np.float64, None, 2)
            details.kept_epoch = kept = int(curve[:, 1].argmin()) + 1
            spaced = np.linspace(1, len(curve), _MAX_CURVE_POINTS).round().astype(int).tolist()
            details.curve = [
                Epoch(epoch=n, training_error=curve[n - 1, 0], validation_error=curve[n - 1, 1])
                for n in sorted({kept, *spaced})
            ]
        for position, trained in enumerate(details.classes):
            if info.method == "artmap":
                trained.categories = int(arrays["category_counts"][:, position].sum())
            elif info.method == "svm":
                trained.support_vectors = int(arrays["vector_counts"][position])
        if "tuning_accuracy" in arrays:
            options = classifier.candidates()
            found = checked(arrays, "tuning_accuracy", np.float64, len(options))
            ranked = np.argsort(-found, kind="stable")
            details.tuning = [Trial(setting=spelt(options[n]), accuracy=found[n]) for n in ranked]
    return details


def _rules(model: Model) -> list[Rule]:
    """One rule a leaf, with all its tests of a band joined into one range."""
    info, arrays = model.info, model.arrays
    shares, children = arrays["shares"], arrays["children"].ravel()
    pixels = checked(arrays, "leaf_pixels", np.int64, len(shares))
    place_of = {link: place for place, link in enumerate(children.tolist())}
    rules = []
    for leaf in np.argsort(-pixels, kind="stable")[:_MAX_RULES].tolist():
        ranges: dict[int, list[Any]] = {}
        link = ~(len(info.codes) + leaf)
        for _ in range(_MAX_DEPTH):
            if link not in place_of:
                break
            link, above = divmod(place_of[link], 2)
            bounds = ranges.setdefault(int(arrays["feature"][link]), [None, None])
            if bounds[1 - above] is None:  # going up, the first test met is the tightest
                bounds[1 - above] = np.format_float_positional(arrays["threshold"][link], trim="-")
        conditions = [
            _condition(info.bands[band].name, *bounds) for band, bounds in sorted(ranges.items())
        ]
        entry = info.legend[info.codes[shares[leaf].argmax()]]
        rules.append(
            Rule(
                conditions=conditions,
                name=entry.name,
                colour=entry.colour,
                pixels=pixels[leaf],
                purity=shares[leaf].max(),
            )
        )
    return rules


def _condition(band: str, low: str | None, high: str | None) -> str:
    if high is None:
        return f"{band} > {low}"
    return f"{band} ≤ {high}" if low is None else f"{low} < {band} ≤ {high}"


class DescribeModel(Operation):
    """Show what a model has learnt.

    Gives its classes and bands, and a tree's rules, a perceptron's learning curve, ARTMAP's
    categories, the support vectors' counts, and the settings that tuning tried.
    """

    name = "describe_model"
    title = "Describe a model"

    def run(self, context: Context, model: Model) -> ModelDetails:
        return describe(model)


class SaveModel(Operation):
    """Check a model and keep it as an output of its own, to export or to apply elsewhere."""

    name = "save_model"
    title = "Save a model"

    def run(self, context: Context, model: Model) -> Model:
        describe(model)
        return model
