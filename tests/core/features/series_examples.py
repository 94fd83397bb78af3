from tests.support.examples import Example
from vereda.engine import ArrayRaster, Context
from vereda.features.dated_stack import DatedStack


def dates_for(image):
    return [f"2021-{2 * number + 1:02}-15" for number in range(len(image.bands))]


def as_series(landscape):
    stack = DatedStack(dates=dates_for(landscape.image))
    unlabelled = ArrayRaster.on(landscape.image.grid, landscape.image.read().floats())
    return {"image": stack.run(Context(), [unlabelled])}


EXAMPLES = [
    Example("unmix", {"classes": [1, 2, 3]}),
    Example("time_series", {"dates": ["2021-07-01", "2021-03-01"]}),
    Example("select_dates", inputs=as_series),
    Example("time_statistics", inputs=as_series),
    Example("composite", inputs=as_series),
    Example("time_signatures", inputs=as_series),
    Example("time_signatures", {"rule": "separability"}, inputs=as_series),
]
