from tests.support.examples import Example

EXAMPLES = [
    Example("segment", {"method": "multiresolution"}),
    Example("segment", {"method": "edge", "smoothing": 1}),
    Example("segment", {"method": "watershed"}),
]
