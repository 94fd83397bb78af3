"""Grow one classification tree, and find the order in which to prune it."""

from typing import NamedTuple

import numpy as np

from vereda.engine import Array
from vereda.engine.compiler import compiled, inlined

CRITERIA = ("gini", "entropy", "gain_ratio")
_NOISE = 1e-12


class Nodes(NamedTuple):
    """A split's children are `first_child` and the next node. Parents come first."""

    feature: Array
    threshold: Array
    first_child: Array  # 0 for a leaf
    parent: Array
    label: Array
    error: Array  # the share of all training weight that the node, as a leaf, gets wrong
    spans: Array  # (node, 2): its part of `rows`
    rows: Array


def grow(
    features: Array, labels: Array, weights: Array, criterion: str, min_leaf: int, max_depth: int
) -> Nodes:
    orders = np.argsort(features, axis=1, kind="stable").astype(np.uint32)
    room = 2 * max(1, len(labels) // min_leaf)
    feature, first_child, parent, label = np.zeros((4, room), np.int32)
    threshold, spans = np.zeros(room, np.float32), np.zeros((room, 2), np.int64)
    nodes = Nodes(feature, threshold, first_child, parent, label, np.zeros(room), spans, orders[0])
    rule = CRITERIA.index(criterion), min_leaf, max_depth
    count = _grow(features, labels.astype(np.uint16), weights, orders, *rule, nodes)
    return Nodes(*(part[:count] for part in nodes))._replace(rows=nodes.rows)


@inlined
def _term(weight: float, gini: bool) -> float:
    return weight * weight if gini else weight * np.log2(max(weight, 1e-300))


@inlined
def _mixture(total: float, terms: float, gini: bool) -> float:
    """Impurity times weight, from the sum of the classes' terms."""
    return total - terms / total if gini else _term(total, gini) - terms


@compiled
def _best_cut(
    values: Array, rows: Array, labels: Array, weights: Array, totals: Array, gini: bool, least: int
) -> tuple[int, float, float]:
    """How many of the sorted rows go left, the gain, and the entropy of the two sizes."""
    left, left_terms, right_terms = np.zeros((3, len(totals)))
    total = left_sum = right_sum = moved = 0.0
    for k in range(len(totals)):
        right_terms[k] = _term(totals[k], gini)
        total, right_sum = total + totals[k], right_sum + right_terms[k]
    before, best, cut, share = _mixture(total, right_sum, gini), -1.0, 0, 0.5
    for i in range(len(rows) - least):
        k = labels[rows[i]]
        left[k] += weights[rows[i]]
        moved += weights[rows[i]]
        gained, kept = _term(left[k], gini), _term(totals[k] - left[k], gini)
        left_sum, right_sum = left_sum + gained - left_terms[k], right_sum + kept - right_terms[k]
        left_terms[k], right_terms[k] = gained, kept
        if i + 1 >= least and values[rows[i]] < values[rows[i + 1]]:
            after = _mixture(moved, left_sum, gini) + _mixture(total - moved, right_sum, gini)
            if (before - after) / total > best + _NOISE:
                best, cut, share = (before - after) / total, i + 1, moved / total
    return cut, best, -_term(share, False) - _term(1 - share, False)


@compiled
def _grow(
    features: Array,
    labels: Array,
    weights: Array,
    orders: Array,
    criterion: int,
    min_leaf: int,
    max_depth: int,
    nodes: Nodes,
) -> int:
    """`orders` sorts the rows by each feature, and is kept so within every node."""
    bands, whole = len(features), weights.sum()
    totals, depths = np.zeros(labels.max() + 1), np.zeros(len(nodes.label), np.int32)
    cuts, gains, balances = np.zeros(bands, np.int64), np.zeros(bands), np.zeros(bands)
    goes_left, spare = np.zeros(len(labels), np.bool_), np.empty(len(labels), np.uint32)
    nodes.spans[0, 1], count = len(labels), 1
    for node in range(len(depths)):
        if node == count:
            break
        first, end = nodes.spans[node, 0], nodes.spans[node, 1]
        totals[:] = 0
        for row in orders[0, first:end]:
            totals[labels[row]] += weights[row]
        nodes.label[node] = totals.argmax()
        nodes.error[node] = (totals.sum() - totals[nodes.label[node]]) / whole
        if nodes.error[node] < _NOISE or end - first < 2 * min_leaf or depths[node] == max_depth:
            continue
        offers, offered = 0, 0.0
        for f in range(bands):
            cuts[f], gains[f], balances[f] = _best_cut(
                features[f], orders[f, first:end], labels, weights, totals, criterion == 0, min_leaf
            )
            if cuts[f]:
                offers, offered = offers + 1, offered + gains[f]
        chosen, best = -1, -1.0
        for f in range(bands):
            merit = gains[f] / balances[f] if criterion == 2 else gains[f]
            # As in C4.5, a ratio counts only with at least the average gain.
            if cuts[f] and gains[f] >= offered / offers - _NOISE and merit > best + _NOISE:
                chosen, best = f, merit
        if chosen < 0:
            continue
        middle = first + cuts[chosen]
        low = features[chosen, orders[chosen, middle - 1]]
        high = features[chosen, orders[chosen, middle]]
        between = np.float32((np.float64(low) + high) / 2)
        nodes.feature[node], nodes.threshold[node] = chosen, between if between < high else low
        for i in range(first, end):
            goes_left[orders[chosen, i]] = i < middle
        for f in range(bands):
            rows, kept, moved = orders[f, first:end], 0, 0
            for row in rows:
                rows[kept] = spare[moved] = row
                kept, moved = kept + goes_left[row], moved + 1 - goes_left[row]
            for i in range(moved):
                rows[kept + i] = spare[i]
        nodes.first_child[node] = count
        nodes.spans[count, 0], nodes.spans[count, 1] = first, middle
        nodes.spans[count + 1, 0], nodes.spans[count + 1, 1] = middle, end
        nodes.parent[count] = nodes.parent[count + 1] = node
        depths[count] = depths[count + 1] = depths[node] + 1
        count += 2
    return count


@compiled
def collapse_costs(nodes: Nodes) -> Array:
    """The cost per leaf from which each node is no longer split (Breiman's weakest links)."""
    count = len(nodes.label)
    costs, errors, leaves = np.zeros(count), nodes.error.copy(), np.ones(count)
    for node in range(count):
        costs[node] = np.inf if nodes.first_child[node] else 0
    cost = 0.0
    while costs[0] == np.inf:
        weakest = np.inf
        for node in range(count - 1, -1, -1):
            if costs[node] == np.inf:
                child = nodes.first_child[node]
                errors[node] = errors[child] + errors[child + 1]
                leaves[node] = leaves[child] + leaves[child + 1]
                link = (nodes.error[node] - errors[node]) / (leaves[node] - 1)
                if link <= cost + _NOISE:
                    costs[node], errors[node], leaves[node] = cost, nodes.error[node], 1
                else:
                    weakest = min(weakest, link)
        cost = weakest
    for node in range(1, count):
        costs[node] = min(costs[node], costs[nodes.parent[node]])
    return costs


@compiled
def mistakes(nodes: Nodes, features: Array, labels: Array, weights: Array) -> Array:
    """The weight of these rows that each node, as a leaf, would get wrong."""
    wrong = np.zeros(len(nodes.label))
    for row in range(len(labels)):
        node = 0
        while True:
            wrong[node] += weights[row] * (nodes.label[node] != labels[row])
            if not nodes.first_child[node]:
                break
            above = features[nodes.feature[node], row] > nodes.threshold[node]
            node = nodes.first_child[node] + above
    return wrong
