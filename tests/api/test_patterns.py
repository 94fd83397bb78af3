import numpy as np

from tests.support.tiles import middle_tile, picture


def test_echo_is_a_method_whose_preview_equals_its_map(stocked):
    def tile(result):
        where = middle_tile(stocked.get(f"layers/{result['layer']}/tilejson"))
        address = "layers/{}/tiles/{z}/{x}/{y}.png".format(result["layer"], **where)
        return picture(stocked.request("GET", address).content)

    options = {"method": "echo", "params": {"cell": 3}}
    live = tile(stocked.classify("previews", **options))
    np.testing.assert_array_equal(live, tile(stocked.classify(**options)))
    assert (live != tile(stocked.classify(method="mlc"))).any()
