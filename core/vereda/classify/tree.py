"""A single classification tree, pruned by cross-validation."""

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from pydantic import Field

from vereda.classify.classifier import Classifier, Predictor, Training
from vereda.classify.tuning import inner_folds
from vereda.engine import Array, Context
from vereda.engine.values import Arrays
from vereda.errors import listing

if TYPE_CHECKING:
    from vereda.classify.kernels.growth import Nodes


def leaves_at(nodes: "Nodes", costs: Array, cost: float) -> Array:
    """Which nodes are the leaves of the tree that is best at this cost per leaf."""
    reached = costs[nodes.parent] > cost
    reached[0] = True
    return np.asarray(reached & (costs <= cost))


def node_table(nodes: "Nodes", is_split: Array, is_leaf: Array, training: Training) -> Arrays:
    """The tree as a forest of one, in which every leaf has a row of shares."""
    classes, weights = len(training.class_names), training.row_weights
    links = np.zeros(len(is_split), np.int32)
    links[is_split] = np.arange(is_split.sum())
    links[is_leaf] = ~(classes + np.arange(is_leaf.sum()))
    firsts, ends = nodes.spans[is_leaf].T
    in_order = np.argsort(firsts)
    cells = np.repeat(in_order, (ends - firsts)[in_order]) * classes + training.labels[nodes.rows]
    totals = np.bincount(cells, weights[nodes.rows], len(firsts) * classes).reshape(-1, classes)
    return {
        "roots": links[:1],
        "feature": nodes.feature[is_split],
        "threshold": nodes.threshold[is_split],
        "children": links[nodes.first_child[is_split, None] + np.arange(2)],
        "shares": totals / totals.sum(axis=1, keepdims=True),
        "leaf_pixels": ends - firsts,
    }


class ClassificationTree(Classifier):
    """Split the bands at thresholds until each part holds one class, giving rules one can read.

    Pruning keeps the smallest tree within one standard error of the best cross-validated error,
    but never removes a class's last leaf. After Breiman et al. (1984), and Quinlan (1993) for the
    gain ratio.
    """

    name = "tree"
    title = "Classification tree"

    criterion: Literal["gini", "entropy", "gain_ratio"] = Field(
        default="gini", description="How the best split is chosen."
    )
    min_leaf_pixels: int = Field(
        default=5, ge=1, le=10_000, description="The fewest training pixels behind a rule."
    )
    max_depth: int = Field(default=50, ge=1, le=200, description="The most tests in one rule.")
    prune: bool = Field(
        default=True, description="Remove splits that do not hold on other samples."
    )

    def candidates(self) -> list[dict[str, Any]]:
        return [
            {"criterion": criterion, "min_leaf_pixels": pixels}
            for criterion in ("gini", "entropy", "gain_ratio")
            for pixels in (5, 1, 20)
        ]

    def fit(self, training: Training, context: Context) -> Arrays:
        from vereda.classify.kernels.growth import collapse_costs

        nodes = self.grow(training)
        if self.prune:
            costs = collapse_costs(nodes)
            cost = self._cost_per_leaf(training, nodes, costs, context.stage(0.2, 1))
        else:
            costs, cost = nodes.first_child.astype(float).clip(0, 1), 0
        is_leaf = leaves_at(nodes, costs, cost)
        if unmapped := set(range(len(training.class_names))) - set(nodes.label[is_leaf].tolist()):
            training.notes.append(
                f"No rule leads to {listing(training.class_names[k] for k in sorted(unmapped))}. "
                "Add samples, or lower min_leaf_pixels."
            )
        return node_table(nodes, costs > cost, is_leaf, training)

    def grow(self, training: Training) -> "Nodes":
        from vereda.classify.kernels.growth import grow

        features = np.ascontiguousarray(training.features, np.float32)
        rows = features, training.labels, training.row_weights
        return grow(*rows, self.criterion, self.min_leaf_pixels, self.max_depth)

    def _cost_per_leaf(
        self, training: Training, nodes: "Nodes", costs: Array, context: Context
    ) -> float:
        from vereda.classify.kernels.growth import collapse_costs, mistakes

        steps, folds = np.unique(costs), inner_folds(training, self.seed)
        mapped = np.array([len(set(nodes.label[leaves_at(nodes, costs, s)])) for s in steps])
        typical = np.sqrt(steps * np.append(steps[1:], 1))[mapped >= mapped[0]]
        if not folds:
            training.notes.append(
                "The tree was not pruned, which takes at least two samples of a class."
            )
            return 0
        # Rows that are never held out count in every fold, or their classes would be pruned away.
        always_taught = ~np.any(folds, axis=0) / len(folds)

        def errors(held: Array) -> Array:
            rival = self.grow(training.subset(~held))
            weights = training.row_weights * (held + always_taught)
            wrong = mistakes(rival, training.features, training.labels, weights)
            own = collapse_costs(rival)
            return np.array([wrong[leaves_at(rival, own, cost)].sum() for cost in typical])

        rates = np.sum(list(context.map(errors, folds)), axis=0) / training.row_weights.sum()
        best = min(rates.min(), 1)
        margin = np.sqrt(best * (1 - best) / len(training.labels))
        return float(typical[rates <= rates.min() + margin].max())

    def predictor(self, arrays: Arrays) -> Predictor:
        from vereda.classify.trees.single import SingleTree

        return SingleTree(arrays)
