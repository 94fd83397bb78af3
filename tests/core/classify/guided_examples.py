from tests.support.examples import Example
from vereda.classify.cluster_labels import LabelClustersBySamples
from vereda.classify.cluster_rounds import FindClusters
from vereda.classify.recode import recode
from vereda.classify.threshold import Threshold
from vereda.classify.working_map import StartMap
from vereda.engine import Context


def started(landscape):
    empty = StartMap().run(Context(), landscape.image)
    dark = Threshold(formula="(nir - red) / (nir + red)", high=0, label="water")
    return {"map": dark.run(Context(), empty, landscape.image)}


def clustered(landscape):
    inputs = started(landscape) | {"image": landscape.image}
    return inputs | {"clusters": FindClusters(clusters=4).run(Context(), **inputs)}


def labelled(landscape):
    inputs = clustered(landscape)
    found = LabelClustersBySamples().run(Context(), samples=landscape.training, **inputs)
    return inputs | {"clusters": found}


def two_dates(landscape):
    first, second = (entry.name for entry in landscape.truth.info.legend.classes[:2])
    before = recode(landscape.truth, {first: "a", second: "b"})
    return {"maps": [before, recode(before, {"a": "b"})]}


RULES = {"rules": [{"earlier": "a", "later": "b", "change": "earlier", "to": "c"}]}
TREE = {"test": "nir > 3 * red", "yes": "green", "no": {"test": "red > blue", "yes": "bare"}}
EXAMPLES = [
    Example("threshold", {"formula": "nir / red", "low": 3, "label": "green"}, started),
    Example("open_values", {}, started),
    Example("find_clusters", {"clusters": 4}, started),
    Example("cluster_numbers", {}, clustered),
    Example("label_clusters", {}, lambda made: {"clusters": clustered(made)["clusters"]}),
    Example("label_clusters_by_samples", {}, clustered),
    Example("assign_clusters", {}, labelled),
    Example("rule_tree", {"tree": TREE}, lambda made: started(made) | {"images": [made.image]}),
    Example("edit_map", {}, lambda made: {"polygons": made.test}),
    Example("finish_map", {}, started),
    Example("correct_transitions", RULES, two_dates),
    Example("count_corrections", RULES, two_dates),
]
