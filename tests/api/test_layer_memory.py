import gc
import weakref

from vereda.simulate import simulate
from vereda_server.layers.layer import Layer


def test_a_dropped_layer_frees_its_raster_without_the_collector():
    layer = Layer(simulate(side_px=128).image)
    layer.default_stretch(layer.default_bands)
    raster = weakref.ref(layer.raster)
    gc.disable()
    try:
        del layer
        assert raster() is None
    finally:
        gc.enable()
