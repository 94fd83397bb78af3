from tests.support.examples import Example

EXAMPLES = [
    Example("forest", {"trees": 10}),
    Example("forest", {"trees": 10, "extra_trees": True, "balance": "oversample"}),
    Example("knn", {"tune": True, "max_class_pixels": 100}),
    Example("artmap", {"networks": 3}),
    Example("mlp", {"max_epochs": 30, "balance": "weights"}),
    Example("mlc", {"priors": "proportional"}, lambda made: {"other_images": [made.image]}),
    Example("recode", {"classes": {"1": "Other", "2": "Other"}}),
    Example("recode_samples", {"classes": {"1": "Other", "2": "Other"}}),
    Example("majority", {"window": 5}),
]
