"""Error-matrix statistics against published matrices, with the figures recomputed from them."""

import numpy as np
import pytest

from vereda.assess.matrix import (
    agreement,
    conditional_kappa,
    disagreement,
    kappa_variance,
    matrix_agreement,
)
from vereda.assess.significance import kappa_z

# Congalton 1991, Remote Sensing of Environment 37:35-46, Table 1; and the second analyst of
# Congalton and Green 2008, Assessing the Accuracy of Remotely Sensed Data. Rows are the map.
FIRST = np.array([[65, 4, 22, 24], [6, 81, 5, 8], [0, 11, 85, 19], [4, 7, 3, 90]])
SECOND = np.array([[45, 4, 12, 24], [6, 91, 5, 8], [0, 8, 55, 9], [4, 7, 3, 55]])


def close(expected):
    return pytest.approx(expected, rel=1e-8)  # the figures have ten digits


def test_accuracies_read_rows_as_the_map():
    found = matrix_agreement(FIRST)
    assert found.overall == close(0.7396313364)
    assert found.users == close([0.5652173913, 0.81, 0.7391304348, 0.8653846154])
    assert found.producers == close([0.8666666667, 0.786407767, 0.7391304348, 0.6382978723])


@pytest.mark.parametrize(
    ("matrix", "kappa", "variance", "quantity", "allocation"),
    [
        # The book prints variances of 0.0007778 and 0.0010233, from swapped indices in one term.
        (FIRST, 0.6535162708, 0.0007699508447, 0.09216589862, 0.168202765),
        (SECOND, 0.6404152348, 0.001014287778, 0.08928571429, 0.1785714286),
    ],
)
def test_kappa_and_disagreement(matrix, kappa, variance, quantity, allocation):
    assert matrix_agreement(matrix).kappa == close(kappa)
    assert kappa_variance(matrix) == close(variance)
    assert disagreement(matrix) == close((quantity, allocation))


def test_conditional_kappa():
    users, variances = conditional_kappa(FIRST)
    assert users == close([0.47438537, 0.7508761329, 0.6450865476, 0.800603833])
    assert variances == close([0.002386115089, 0.002386578951, 0.002624360469, 0.002266847642])
    producers = conditional_kappa(FIRST.T)[0]
    assert producers == close([0.818599791, 0.7224579966, 0.6450865476, 0.5243068988])


# Lu, Hetrick and Moran 2010, Photogrammetric Engineering and Remote Sensing 76:1159-1168, Table 1.
# The paper prints no matrices; these are the only whole-number margins that give its figures.
LU_2010 = {
    "maximum likelihood": (
        [49, 39, 33, 22, 9, 23, 52],
        [69, 51, 53, 22, 17, 28, 60],
        [53, 41, 44, 31, 29, 33, 69],
        (0.7566666667, 0.7106275023),
    ),
    "with textures": (
        [58, 40, 35, 24, 16, 27, 62],
        [65, 47, 45, 24, 22, 29, 68],
        [61, 44, 47, 30, 18, 31, 69],
        (0.8733333333, 0.8482932996),
    ),
    "ECHO": (
        [49, 35, 29, 28, 26, 17, 61],
        [56, 43, 43, 30, 34, 32, 62],
        [56, 45, 39, 31, 27, 20, 82],
        (0.8166666667, 0.7819767442),
    ),
    "segments": (
        [48, 36, 33, 30, 29, 31, 58],
        [53, 39, 46, 30, 35, 36, 61],
        [53, 41, 44, 31, 29, 33, 69],
        (0.8833333333, 0.8622517251),
    ),
}


@pytest.mark.parametrize("method", LU_2010)
def test_accuracy_from_published_margins(method):
    *margins, expected = LU_2010[method]
    found = agreement(*map(np.array, margins))
    assert (found.overall, found.kappa) == close(expected)


def test_two_analysts_do_not_differ():
    first, second = ((matrix_agreement(m).kappa, kappa_variance(m)) for m in (FIRST, SECOND))
    assert kappa_z(first, second) == close(0.3101552751)
    assert kappa_z(first, (0, 0)) == close(23.5518434)
    assert kappa_z(second, (0, 0)) == close(20.10856404)


def test_the_second_analyst():
    found, (users, variances) = matrix_agreement(SECOND), conditional_kappa(SECOND)
    assert found.overall == close(0.7321428571)
    assert found.users == close([0.5294117647, 0.8272727273, 0.7638888889, 0.7971014493])
    assert found.producers == close([0.8181818182, 0.8272727273, 0.7333333333, 0.5729166667])
    assert users == close([0.4373037471, 0.7432019308, 0.6960408685, 0.715942029])
    assert variances == close([0.003182028385, 0.002484042797, 0.003689762028, 0.004154171322])
    producers = conditional_kappa(SECOND.T)[0]
    assert producers == close([0.7566099239, 0.7432019308, 0.6606060606, 0.4625468165])


def test_an_empty_row_is_undefined_not_zero():
    found = matrix_agreement(np.array([[3, 1], [0, 0]]))
    np.testing.assert_array_equal(found.users, [0.75, np.nan])
    np.testing.assert_array_equal(found.producers, [1, 0])


def test_errors_that_all_go_one_way_leave_no_allocation_disagreement():
    for correct in np.linspace(0.1, 0.6, 20):  # rounding once made it negative
        assert disagreement(np.array([[correct, 0.1], [0, 0.9 - correct]]))[1] == 0
