from tests.support.examples import Example

EXAMPLES = [
    Example("index"),
    Example("index", {"name": "evi", "scale": 1e-4}),
    Example("glcm"),
    Example("glcm", {"window": 31, "direction": "45"}),
    Example("window_statistics", {"window": 9, "weights": "gaussian"}),
    Example("tasseled_cap", {"coefficients": "tm5_dn"}),
    Example("depth_invariant", {"bottom_class": "forest", "water_only": False}),
    Example("best_textures", {"bands": [3, 4], "windows": [5, 9], "thumbnail_px": 32}),
    Example("feature_importance", {"trees": 5}),
]
