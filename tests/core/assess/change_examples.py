from tests.support.examples import Example
from tests.support.reference import labelled_sample, with_errors
from vereda.engine import ArrayRaster


def two_dates(landscape):
    return {"before": landscape.truth, "after": with_errors(landscape.truth)}


def on_reference(landscape):
    mapped = with_errors(landscape.truth)
    return {"map": mapped, "reference": labelled_sample(mapped, landscape.truth, size=320)}


def on_test_samples(landscape):
    scores = ArrayRaster.on(landscape.truth.grid, landscape.truth.values / 10)
    given = {"samples": landscape.test, "zones": landscape.training, "confidence": scores}
    return {"map": with_errors(landscape.truth), **given}


EXAMPLES = [
    Example("change", inputs=two_dates),
    Example("change", {"focus": [1]}, two_dates),
    Example("change_matrix", inputs=two_dates),
    Example("error_patterns", inputs=on_reference),
    Example("error_patterns", {"seed": 1}, on_test_samples),
    Example("local_accuracy", inputs=on_reference, tolerance=1e-6),
]
