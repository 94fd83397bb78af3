from tests.support.examples import Example

EXAMPLES = [
    Example("forest", {"trees": 10}),
    Example("forest", {"trees": 10, "extra_trees": True}),
]
