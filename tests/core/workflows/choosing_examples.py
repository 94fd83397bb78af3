from tests.support.examples import Example
from vereda.assess.held_out import assess
from vereda.engine import Context
from vereda.workflows.auto import Auto


def few_plots(landscape):
    return {"samples": landscape.training.subset(landscape.training.codes >= 5)}


def choice(landscape):
    unsearched = Auto(search=False).run(Context(), landscape.image, landscape.training)
    accuracy = assess(landscape.truth, landscape.test)
    return {"choice": unsearched.model_copy(update={"accuracy": accuracy})}


METHODS = [{"op": "mlc"}, {"op": "forest", "params": {"trees": 5}}]
EXAMPLES = [
    Example("multiscale"),
    Example("multiscale", {"levels": 0}),
    Example("blend", {"trees": 10}),
    Example("auto", inputs=few_plots),
    Example("auto_accuracy", inputs=choice),
    Example("compare", {"timed": False, "vote": True, "methods": METHODS}),
]
