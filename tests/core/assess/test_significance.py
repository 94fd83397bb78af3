from itertools import product

import numpy as np
import pytest
from scipy import stats

from vereda.assess.comparison import paired_tests
from vereda.assess.significance import holm, mcnemar


def points(only_first, only_second):
    return np.repeat([1, -1, 0], [only_first, only_second, 50])


def test_mcnemar_agrees_with_statsmodels():
    assert mcnemar(points(25, 10)) == pytest.approx(0.01122988665)  # chi-square 6.4286


@pytest.mark.parametrize(("first", "second"), [(9, 2), (0, 5), (12, 12), (1, 23)])
def test_few_discordant_points_get_the_binomial_test(first, second):
    expected = stats.binomtest(first, first + second).pvalue
    assert mcnemar(points(first, second)) == pytest.approx(expected)


def test_equal_maps_do_not_differ():
    assert mcnemar(points(0, 0)) == 1


def test_polygons_count_once_however_large():
    assert mcnemar(np.array([5000, 0, 0])) == 1
    leads = np.array([40, 7, -12, 3, 25, 9])
    sums = [abs(np.dot(signs, leads)) for signs in product((1, -1), repeat=len(leads))]
    assert mcnemar(leads) == pytest.approx(np.mean(np.array(sums) >= leads.sum()))


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.9, 0.8]) == [1, 1]


def test_the_interval_of_a_difference_is_paired():
    first = np.repeat([True, False, True, False], [250, 100, 5000, 4650])
    second = np.repeat([False, True, True, False], [250, 100, 5000, 4650])
    (test,) = paired_tests({0: first, 3: second}, np.arange(10_000))
    margin = 1.96 * np.sqrt(350 - 150**2 / 10_000) / 10_000  # Wald, for paired shares
    assert (test.first, test.second, test.difference) == (0, 3, 0.015)
    assert test.interval == pytest.approx((0.015 - margin, 0.015 + margin), abs=0.0004)
