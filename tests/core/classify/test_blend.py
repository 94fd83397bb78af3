import numpy as np
import pytest
from pydantic import ValidationError
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import multivariate_t
from sklearn.datasets import make_classification
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from vereda.classify.blend import Blend
from vereda.classify.training import Training
from vereda.engine import Context


@pytest.fixture(scope="module")
def fitted():
    """Standardised rows to learn from, their labels, new rows, and the members' scores of those."""
    rows, labels = make_classification(
        260, 5, n_informative=5, n_redundant=0, n_classes=3, random_state=0
    )
    features = np.ascontiguousarray(rows.T, np.float32)
    training = Training(features[:, :200], labels[:200], np.arange(200), "abc", "vwxyz", [])
    members = Blend().predictor(Blend(trees=5).fit(training, Context()))
    standard = StandardScaler().fit(rows[:200]).transform(rows)
    each = members.each(features[:, 200:])
    np.testing.assert_allclose(members.scores(features[:, 200:]).sum(axis=0), 1, atol=1e-5)
    return standard[:200], labels[:200], standard[200:], each.transpose(0, 2, 1)


def test_kernel_member_is_kernel_ridge(fitted):
    rows, labels, new, each = fitted
    targets = np.eye(3)[labels]
    own, others = (np.exp(-0.5 * cdist(part, rows) / 5**0.5) for part in (rows, new))
    ridge = KernelRidge(alpha=0.1, kernel="precomputed").fit(own, targets - targets.mean(axis=0))
    expected = softmax(5 * (ridge.predict(others) + targets.mean(axis=0)), axis=1)
    np.testing.assert_allclose(each[1], expected, atol=2e-3)


def test_linear_member_is_logistic_regression(fitted):
    rows, labels, new, each = fitted
    expected = LogisticRegression().fit(rows, labels).predict_proba(new)
    np.testing.assert_allclose(each[2], expected, atol=5e-3)  # both stop short of the optimum


def test_gaussian_member_is_students_t(fitted):
    rows, labels, new, each = fitted
    classes = [rows[labels == label] for label in range(3)]
    scatters = [np.cov(own.T, bias=True) * len(own) for own in classes]
    densities = [
        multivariate_t(own.mean(axis=0), (scatter + sum(scatters) / 20) / (len(own) + 10), 5).pdf(
            new
        )
        * len(own) ** 0.5
        for own, scatter in zip(classes, scatters, strict=True)
    ]
    np.testing.assert_allclose(each[3].T, densities / np.sum(densities, axis=0), atol=5e-3)


def test_some_member_must_have_a_say():
    with pytest.raises(ValidationError, match="at least one model"):
        Blend(trees_weight=0, kernel_weight=0, linear_weight=0, gaussian_weight=0)
