import zipfile
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2, multivariate_normal

from tests.support.rasters import image_of
from tests.support.training import blobs, columns, fitted, training_of
from vereda.classify.apply import classify
from vereda.classify.classifier import predictor_of
from vereda.classify.details import describe
from vereda.classify.forest import RandomForest
from vereda.classify.knn import NearestNeighbours
from vereda.classify.matching import matching_bands
from vereda.classify.mlc import MaximumLikelihood
from vereda.classify.scores import Confidence, probabilities
from vereda.classify.tuning import inner_folds, tuned
from vereda.engine import Band, Context, Legend, Model
from vereda.engine.registry import find_operation
from vereda.engine.sampling import Pixels
from vereda.errors import LimitExceeded, UnreadableFile, UnsuitableInput, VeredaError
from vereda.simulate import simulate

QUICK = {"mlc": {}, "tree": {}, "knn": {}, "svm": {}, "artmap": {"networks": 2}}
QUICK |= {"forest": {"trees": 9}, "mlp": {"max_epochs": 20}}


def model_of(classifier, rows, labels, legend=None):
    pixels = Pixels(columns(rows), labels + 1, *[np.arange(len(labels))] * 3)
    legend = legend or Legend().including((labels + 1).tolist())
    return classifier.train(Context(), pixels, legend, row_image(rows).bands)


def row_image(rows):
    return image_of(columns(rows)[:, None])


@pytest.mark.parametrize("method", QUICK)
def test_a_saved_model_predicts_alike_and_a_damaged_one_is_refused_or_harmless(method, tmp_path):
    rows, labels = blobs(150)
    model = model_of(find_operation(method)(**QUICK[method]), rows, labels)
    model.save(tmp_path / "model.npz")
    loaded = predictor_of(Model.load(tmp_path / "model.npz"))
    np.testing.assert_array_equal(*(p.scores(columns(rows)) for p in (loaded, predictor_of(model))))

    damaged = []
    for name, array in model.arrays.items():
        changes = [array[:0], array[1:], array[..., 1:], array[None], array.astype(str)]
        extremes = (np.nan, 3e38, -1, 0) if array.dtype.kind == "f" else (2**16 - 1, 2**62, -9, 0)
        changes += [np.full(array.shape, value).astype(array.dtype) for value in extremes]
        damaged += [replace(model, arrays=model.arrays | {name: change}) for change in changes]
        damaged.append(replace(model, arrays={k: v for k, v in model.arrays.items() if k != name}))
    for one in damaged:
        try:
            describe(one)
            with np.errstate(all="ignore"):
                assert predictor_of(one).labels(columns(rows)).max() < 4
        except UnreadableFile:
            continue

    fewer = {"codes": (1, 2), "training_pixels": (9, 9), "legend": model.info.legend.only([1, 2])}
    wrong = [fewer, {"codes": (1, 2, 3, 9)}, {"bands": model.info.bands[:1]}, {"method": "clip"}]
    for change in [*wrong, {"params": {"seed": "x"}}]:
        with pytest.raises(VeredaError):
            predictor_of(replace(model, info=model.info.model_copy(update=change)))


def test_files_that_are_not_models_are_refused(tmp_path):
    path = tmp_path / "model.npz"
    np.savez(path, info=np.array([{"pickled": 1}]))
    with pytest.raises(UnreadableFile, match="not a model"):
        Model.load(path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("info.npy", bytes(2**28 + 1))
    with pytest.raises(LimitExceeded):
        Model.load(path)


def test_bands_are_found_by_role_and_a_mismatch_is_named():
    def band(role, units="toa_reflectance"):
        return Band(name=f"B {role}", role=role, units=units)

    image = image_of(np.arange(3).reshape(3, 1, 1))
    image = image.described(bands=(band("nir"), band("green", "dn"), band("red")))
    assert matching_bands(image, [band("red"), band("nir")]).read().values.ravel().tolist() == [
        2,
        0,
    ]
    with pytest.raises(
        UnsuitableInput, match="'blue' is missing and 'green' is in dn instead of toa"
    ):
        matching_bands(image, [band("blue"), band("green")])


def test_a_second_scene_teaches_the_model_its_radiometry():
    made = simulate(side_px=128)
    hazy = image_of(made.image.read().floats() * 0.5 + 900)
    hazy = hazy.described(grid=made.image.grid, bands=made.image.bands)

    def right(*others):
        model = NearestNeighbours().run(Context(), made.image, made.training, list(others))
        return (classify(hazy, model).read().values == made.truth.read().values).mean()

    assert right(hazy) > right() + 0.2


def test_the_rules_give_the_trees_map():
    rows, labels = blobs(600)
    model = model_of(find_operation("tree")(prune=False), rows, labels)
    mapped, covered = classify(row_image(rows), model).read().values[0, 0], np.zeros(600, int)
    for rule in describe(model).rules:
        meets = np.ones(600, bool)
        for *low, _, band, sign, limit in map(str.split, rule.conditions):
            values, limit = rows[:, int(band) - 1], np.float32(limit)
            meets &= values > limit if sign == ">" else values <= limit
            meets &= values > np.float32(low[0] if low else "-inf")
        assert set(mapped[meets]) == {int(rule.name)}
        assert meets.sum() == rule.pixels
        covered += meets
    assert (covered == 1).all()


def test_sub_classes_are_summed_and_confidence_is_the_highest_score():
    rows, labels = blobs(300)
    one, two, three, four = Legend().including([1, 2, 3, 4]).classes
    legend = Legend.of([one, two, three.model_copy(update={"parent": 1}), four])
    model = model_of(MaximumLikelihood(), rows, labels, legend)
    own = predictor_of(model).scores(columns(rows))
    expected = np.stack([own[0] + own[2], own[1], own[3]])
    np.testing.assert_allclose(probabilities(row_image(rows), model).read().values[:, 0], expected)
    sure = Confidence().run(Context(), row_image(rows), model).read().values[0, 0]
    np.testing.assert_allclose(sure, expected.max(axis=0), rtol=1e-6)


def test_priors_and_rejection_agree_with_scipy():
    (rows, labels), (queries, _) = blobs(800), blobs(4000, seed=1)
    method = MaximumLikelihood(priors="proportional", class_priors={"2": 5}, rejection=0.05)
    model, members = (
        model_of(method, rows, labels),
        [np.float64(rows[labels == k]) for k in range(4)],
    )
    normals = [multivariate_normal(own.mean(axis=0), np.cov(own.T)) for own in members]
    densities = np.stack([normal.logpdf(queries) for normal in normals])
    odds = np.exp(densities) * (np.bincount(labels) * [1, 5, 1, 1])[:, None]
    np.testing.assert_allclose(
        predictor_of(model).scores(columns(queries)), odds / odds.sum(0), atol=1e-4
    )
    distances = 2 * (np.array([[normal.logpdf(normal.mean)] for normal in normals]) - densities)
    far = distances[odds.argmax(axis=0), np.arange(4000)] > chi2.ppf(0.95, 5)
    made = classify(row_image(queries), model)
    assert made.info.legend[5].name == "Unclassified"
    np.testing.assert_array_equal(made.read().values[0, 0], np.where(far, 5, odds.argmax(0) + 1))
    with pytest.raises(UnsuitableInput, match="a prior for lake"):
        model_of(MaximumLikelihood(class_priors={"lake": 1}), rows, labels)


@pytest.mark.parametrize(
    ("params", "sizes"),
    [
        ({"balance": "undersample"}, [10, 10, 10]),
        ({"balance": "oversample"}, [100, 100, 100]),
        ({"max_class_pixels": 40}, [10, 30, 40]),
        ({"max_class_pixels": 40, "balance": "oversample"}, [40, 40, 40]),
    ],
)
def test_balancing_and_the_cap(params, sizes):
    training = training_of(np.arange(140)[:, None], np.repeat([0, 1, 2], [10, 30, 100]))
    evened = RandomForest(**params).evened(training)
    assert evened.class_sizes.tolist() == sizes
    distinct = np.bincount(training.labels[np.unique(evened.features).astype(int)])
    assert distinct.tolist() == np.minimum(sizes, [10, 30, 100]).tolist()


def test_extra_trees_with_class_weights_are_scikit_learns():
    from sklearn.ensemble import ExtraTreesClassifier

    (rows, labels), (queries, _) = blobs(300), blobs(300, seed=1)
    theirs = ExtraTreesClassifier(8, min_samples_leaf=5, class_weight="balanced", random_state=0)
    ours = RandomForest(trees=8, min_leaf_pixels=5, extra_trees=True, balance="weights")
    found = fitted(ours, training_of(rows, labels)).scores(columns(queries))
    np.testing.assert_allclose(found.T, theirs.fit(rows, labels).predict_proba(queries), atol=1e-3)


def test_tuning_holds_out_whole_samples():
    """Each sample's pixels are copies, so a split by pixel would find one neighbour perfect."""
    rows, labels = blobs(300, classes=2, bands=2)
    groups = np.repeat(np.arange(300), 2)
    training = training_of(rows[groups], labels[groups], groups)
    for held in inner_folds(training, 0):
        assert not set(groups[held]) & set(groups[~held])
    chosen, accuracies = tuned(NearestNeighbours(), training, Context())
    assert chosen.neighbours > 5
    assert accuracies.max() < 0.97
    assert f"chose neighbours {chosen.neighbours}," in training.notes[0]

    lone = training_of(rows, labels, labels)
    assert tuned(NearestNeighbours(neighbours=3), lone, Context())[0].neighbours == 3
    assert "Not tuned" in lone.notes[0]
