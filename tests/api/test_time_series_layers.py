import numpy as np

from tests.support.rasters import image_of
from vereda.engine import Context
from vereda.features.dated_stack import DatedStack
from vereda_server.layers.layer import Layer


def test_a_series_opens_on_its_clearest_date():
    values = np.ones((4, 20, 20))
    values[:2] = values[3, :5] = np.nan
    stack = DatedStack(dates="2021-01-01 2021-02-01 2021-03-01 2021-04-01")
    assert Layer(stack.run(Context(), [image_of(values)])).default_bands == (3,)
