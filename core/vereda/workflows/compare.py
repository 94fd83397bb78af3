"""Run a grid of feature sets and classifiers on the same pixels and the same folds."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice
from typing import Annotated, Any

import numpy as np
from pydantic import Field, StringConstraints

from vereda.assess.accuracy import Accuracy, Basis
from vereda.assess.comparison import Comparison, Entry, paired_tests
from vereda.assess.cross_validation import Folding, scarcity_notes, train_on_enough
from vereda.assess.held_out import pixels_to_judge
from vereda.assess.leaks import refuse_leak, seen_before
from vereda.assess.legends import in_map_legend
from vereda.assess.tally import Tally
from vereda.classify.classifier import Classifier, predictor_of
from vereda.classify.forest import RandomForest
from vereda.classify.vote import count_votes
from vereda.engine import Array, Band, Context, Image, Legend, Raster, Samples
from vereda.engine.bands import Frozen
from vereda.engine.recipe import Step
from vereda.engine.sampling import Pixels
from vereda.engine.values import Arrays
from vereda.errors import InvalidRecipe, UnsuitableInput
from vereda.features.parameters import chosen_bands
from vereda.prepare.stack import stack_on

MAX_SETS = MAX_METHODS = 12
Label = Annotated[str, StringConstraints(min_length=1, max_length=200)]


class Method(Frozen):
    """A classifier with its parameters."""

    op: str = Field(max_length=80)
    params: dict[str, Any] = Field(default_factory=dict)

    @cached_property
    def classifier(self) -> Classifier:
        found = Step(id="method", op=self.op, params=self.params).operation
        if not isinstance(found, Classifier):
            raise InvalidRecipe(
                f"'{self.op}' does not classify single pixels, so it cannot join a comparison. "
                "Make its map, and assess that on test samples."
            )
        return found

    @property
    def title(self) -> str:
        changed = self.classifier.model_dump(exclude_defaults=True).items()
        settings = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in changed)
        return self.classifier.title + (f" ({settings})" if settings else "")


@dataclass(frozen=True, eq=False)
class _Contest:
    """What every entry is given."""

    training: Pixels
    judged: Pixels
    rounds: list[tuple[Array, Array]]
    """Which training pixels to learn from, and which judged pixels to predict."""
    legend: Legend
    shown: Legend
    """The classes of the error matrices."""
    notes: list[str]


@dataclass(frozen=True, eq=False)
class _Outcome:
    mapped: Array
    scores: Array
    """(map class, pixel). Zero unless a vote needs them."""
    seconds: float
    untrained: set[int]

    def arrays(self) -> Arrays:
        fields = vars(self) | {"untrained": sorted(self.untrained)}
        return {name: np.asarray(value) for name, value in fields.items()}

    @classmethod
    def of(cls, kept: Arrays) -> "_Outcome":
        untrained = set(kept["untrained"].tolist())
        return cls(kept["mapped"], kept["scores"], float(kept["seconds"]), untrained)


class Compare(Folding):
    """Rate several classifiers on several feature sets, with paired significance tests.

    Every entry learns from the same pixels, those valid in all the images, and is judged on the
    same ones: the reference's if it is given, or else by cross-validation on the same folds. Only
    the pixels under samples are classified. The tests are those of McNemar (1947), corrected for
    all the pairs (Holm 1979).
    """

    name = "compare"
    title = "Compare methods"

    methods: tuple[Method, ...] = Field(
        default=(Method(op="mlc"), Method(op="forest")),
        min_length=1,
        max_length=MAX_METHODS,
        description="The classifiers, each with its parameters.",
    )
    names: tuple[Label, ...] = Field(
        default=(), max_length=MAX_SETS, description="What to call each image in the table."
    )
    vote: bool = Field(default=False, description="Add the classifiers' majority on each image.")
    timed: bool = Field(default=True, description="Report run times, which vary between runs.")

    def run(
        self, context: Context, images: list[Image], samples: Samples, reference: Samples | None
    ) -> Comparison:
        names = self.names or [f"Image {number + 1}" for number in range(len(images))]
        if len(names) != len(images) or len(images) > MAX_SETS:
            raise InvalidRecipe(f"Compare up to {MAX_SETS} images, and name all of them or none.")
        if reference is None:
            refuse_leak(context, samples, "images")
        classifiers = [method.classifier for method in self.methods]
        images = [chosen_bands(image, ()) for image in images]
        stacked = stack_on(images, images[0].grid)
        contest = self._contest(
            context.stage(0, 0.1, "Reading samples"), stacked, samples, reference
        )
        ends = list(accumulate(len(image.bands) for image in images))
        entries, outcomes = list[Entry](), dict[int, _Outcome]()

        def play(stage: Context, cell: int) -> Arrays:
            number, place = divmod(cell, len(classifiers))
            stage = stage.stage(0, 1, listed[cell].name)
            try:
                bands, end = images[number].bands, ends[number]
                return self._play(stage, contest, classifiers[place], bands, end).arrays()
            except UnsuitableInput as error:
                return {"refusal": np.array(str(error))}

        listed = [
            Entry(feature_set=number, methods=[place], features=name, method=method.title)
            for number, name in enumerate(names)
            for place, method in enumerate(self.methods)
        ]
        played = zip(listed, context.stage(0.1, 1).cells("entries", play, len(listed)), strict=True)
        for number, name in enumerate(names):
            voters = {}
            for place, (entry, found) in enumerate(islice(played, len(classifiers))):
                if "refusal" in found:
                    entry.refusal = str(found["refusal"])
                else:
                    voters[place] = outcomes[len(entries)] = _Outcome.of(found)
                entries.append(entry)
            if self.vote and len(voters) > 1:
                by_scores = all(classifiers[place].gives_probabilities for place in voters)
                outcomes[len(entries)] = _vote(list(voters.values()), samples.legend, by_scores)
                entries.append(
                    Entry(feature_set=number, methods=list(voters), features=name, method="Vote")
                )
        if not outcomes:
            raise UnsuitableInput(str(entries[0].refusal))
        return self._table(contest, entries, outcomes, held_out=reference is not None)

    def _contest(
        self, context: Context, image: Raster, samples: Samples, reference: Samples | None
    ) -> _Contest:
        pixels, notes = RandomForest(seed=self.seed).gather(context.stage(0, 0.5), image, samples)
        notes = [*image.notes, *notes]
        trained = samples.legend.only(np.unique(pixels.codes)).of_map()
        if reference is None:
            folds, buffer = self.folds_of(pixels, image.grid)
            rounds = [(buffer(folds == fold), folds == fold) for fold in np.unique(folds)]
            return _Contest(pixels, pixels, rounds, samples.legend, trained, notes + buffer.notes())
        reference, matched = in_map_legend(reference, trained)
        taught = [
            some for some in (samples, seen_before(context, reference, "images")) if len(some)
        ]
        judged, left_out = pixels_to_judge(
            context.stage(0.5, 1), image, reference, taught, self.seed
        )
        notes += matched + left_out
        rounds = [(np.ones(len(pixels), bool), np.ones(len(judged), bool))]
        return _Contest(pixels, judged, rounds, samples.legend, reference.legend, notes)

    def _play(
        self,
        context: Context,
        contest: _Contest,
        classifier: Classifier,
        bands: Sequence[Band],
        end: int,
    ) -> _Outcome:
        own, legend, turns = slice(end - len(bands), end), contest.legend, len(contest.rounds)
        training = replace(contest.training, features=contest.training.features[own])
        codes, judged = legend.of_map().codes, contest.judged
        mapped, seconds, untrained = np.empty(len(judged), np.int64), 0.0, set[int]()
        scores = np.zeros((len(codes) if self.vote else 0, len(judged)), np.float32)
        # On test samples the model must be the one that the whole map would get, or none.
        train = train_on_enough if turns > 1 else type(classifier).train
        for turn, (free, held) in enumerate(contest.rounds):
            stage = context.stage(turn / turns, (turn + 1) / turns)
            features = judged.features[own].compress(held, axis=1)
            started = time.perf_counter()
            model = train(classifier, stage, training.subset(free), legend, bands)
            predictor = predictor_of(model)
            mapped[held] = legend.map_codes(model.info.codes)[predictor.labels(features)]
            seconds += time.perf_counter() - started
            untrained |= set(np.unique(training.codes).tolist()) - set(model.info.codes)
            if self.vote and classifier.gives_probabilities:
                rows = np.searchsorted(codes, legend.map_codes(model.info.codes))
                for row, own_scores in zip(rows, predictor.scores(features), strict=True):
                    scores[row, held] += own_scores
        return _Outcome(mapped, scores, seconds, untrained)

    def _table(
        self, contest: _Contest, entries: list[Entry], outcomes: dict[int, _Outcome], held_out: bool
    ) -> Comparison:
        judged, shown, notes = contest.judged, contest.shown, contest.notes
        truth = judged.codes if held_out else contest.legend.map_codes(judged.codes)
        for number, found in outcomes.items():
            tally = Tally.of([(judged.groups, found.mapped, truth)])
            basis: Basis = "held_out" if held_out else "cross_validated"
            entries[number].accuracy = Accuracy.of(tally, shown, basis, (), self.seed)
            entries[number].seconds = found.seconds if self.timed else None
        if not held_out:
            untrained = set[int]().union(*(found.untrained for found in outcomes.values()))
            notes = notes + scarcity_notes(judged, contest.legend, self.folds, untrained)
        correct = {number: found.mapped == truth for number, found in outcomes.items()}
        tests = paired_tests(correct, judged.groups, self.seed)
        return Comparison(notes=tuple(notes), entries=entries, tests=tests)


def _vote(voters: list[_Outcome], legend: Legend, by_scores: bool) -> _Outcome:
    codes = np.array(legend.of_map().codes)
    ballots = np.searchsorted(codes, [voter.mapped for voter in voters])
    strength = np.sum([voter.scores for voter in voters], axis=0)
    winners = count_votes(ballots, len(codes), strength if by_scores else None)[0]
    return _Outcome(codes[winners], strength, sum(voter.seconds for voter in voters), set())
