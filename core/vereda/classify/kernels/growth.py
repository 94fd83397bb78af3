"""Grow one classification tree, and find the order in which to prune it."""

from typing import NamedTuple

import numpy as np

from vereda.classify.grower.room import step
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
    orders = _sorted_rows(features)
    room = 2 * max(1, len(labels) // min_leaf)
    feature, first_child, parent, label = np.zeros((4, room), np.int32)
    threshold, spans = np.zeros(room, np.float32), np.zeros((room, 2), np.int64)
    nodes = Nodes(feature, threshold, first_child, parent, label, np.zeros(room), spans, orders[0])
    rule = CRITERIA.index(criterion), min_leaf, max_depth
    count = _grow(features, labels.astype(np.uint16), weights, orders, *rule, nodes)
    return Nodes(*(part[:count] for part in nodes))._replace(rows=nodes.rows)


def _sorted_rows(features: Array) -> Array:
    """A stable argsort of each feature, as a far quicker plain sort of value and row together."""
    orders, rows = np.empty(features.shape, np.uint32), np.arange(features.shape[1])
    for order, values in zip(orders, features, strict=True):
        bits = values.view(np.int32).astype(np.int64)
        order[:] = np.sort(np.where(bits < 0, -(bits & 0x7FFFFFFF), bits) << 32 | rows)
    return orders


@inlined
def _entropy_term(weight: float) -> float:
    return float(weight * np.log2(max(weight, 1e-300)))


@inlined
def _term(weight: float, gini: bool, known: Array) -> float:
    """`known` holds the entropy terms of whole numbers, if every row weighs 1."""
    if gini:
        return weight * weight
    return float(known[np.uint32(weight)] if len(known) else _entropy_term(weight))


@inlined
def _mixture(total: float, terms: float, gini: bool, known: Array) -> float:
    """Impurity times weight, from the sum of the classes' terms."""
    return total - terms / total if gini else _term(total, gini, known) - terms


@step
def _best_cut(
    values: Array, rows: Array, labels: Array, weights: Array, totals: Array, gini: bool,
    least: int, known: Array, sides: Array,
) -> tuple[int, float, float]:  # fmt: skip
    """How many of the sorted rows go left, the gain, and the entropy of the two sizes."""
    left, left_terms, right_terms = sides[0], sides[1], sides[2]
    total = left_sum = right_sum = moved = 0.0
    for k in range(len(totals)):
        left[k], left_terms[k], right_terms[k] = 0, 0, _term(totals[k], gini, known)
        total, right_sum = total + totals[k], right_sum + right_terms[k]
    before, best, cut, share = _mixture(total, right_sum, gini, known), -1.0, 0, 0.5
    for i in range(len(rows) - least):
        row = rows[i]
        k, weight = labels[row], weights[row]
        left[k] = own = left[k] + weight
        moved += weight
        gained, kept = _term(own, gini, known), _term(totals[k] - own, gini, known)
        left_sum, right_sum = left_sum + gained - left_terms[k], right_sum + kept - right_terms[k]
        left_terms[k], right_terms[k] = gained, kept
        if i + 1 >= least and values[row] < values[rows[i + 1]]:
            after = _mixture(moved, left_sum, gini, known)
            after += _mixture(total - moved, right_sum, gini, known)
            if (before - after) / total > best + _NOISE:
                best, cut, share = (before - after) / total, i + 1, moved / total
    return cut, best, -_entropy_term(share) - _entropy_term(1 - share)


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
    sides = np.empty((3, len(totals)))
    known = np.empty(len(labels) + 1 if criterion and (weights == 1).all() else 0)
    for number in range(len(known)):
        known[number] = _entropy_term(float(number))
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
            rows = orders[f, first:end]
            cuts[f], gains[f], balances[f] = _best_cut(
                features[f], rows, labels, weights, totals, criterion == 0, min_leaf, known, sides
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
            rows, kept, moved = orders[f, first:end], np.uint64(0), np.uint64(0)
            for row in rows:
                rows[kept] = spare[moved] = row
                side = np.uint64(goes_left[row])
                kept, moved = kept + side, moved + np.uint64(1) - side
            for n in range(moved):
                rows[kept + n] = spare[n]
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
