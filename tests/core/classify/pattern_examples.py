from tests.support.examples import Example

EXAMPLES = [
    Example("cluster", {"method": "isodata", "clusters": 12}),
    Example("cluster", {"method": "kmeans", "clusters": 5, "start": "kmeans++"}),
]
