from tests.support.examples import Example
from vereda.engine import Context
from vereda.features.dated_stack import DatedStack
from vereda.features.time_signatures import TimeSignatures


def with_signatures(landscape):
    stack = DatedStack(dates=["2021-03-01", "2021-07-01"]).run(Context(), [landscape.image] * 2)
    return {
        "image": stack,
        "signatures": TimeSignatures().run(Context(), stack, landscape.training),
    }


EXAMPLES = [Example("suggested_dates", inputs=with_signatures)]
