"""Grow a forest's trees on all threads, and join them into one node table."""

from typing import NamedTuple

import numpy as np

from vereda.classify.grower.room import Rows, new_room
from vereda.classify.grower.tree import LARGEST_DRAW, add_leaves, grow_tree
from vereda.engine import Array, Context
from vereda.engine.values import Arrays

_ROWS_AT_ONCE = 40_000  # small trees go to a thread several at a time


class Tree(NamedTuple):
    links: Array
    feature: Array
    threshold: Array
    totals: Array  # (mixed leaf, class)
    gains: Array  # (feature,): the decrease in impurity


class Forest(NamedTuple):
    table: Arrays
    feature_importances_: Array  # shares of the decrease in impurity, by scikit-learn's name


def grow_forest(
    features: Array,
    codes: Array,
    weights: Array | None,
    context: Context,
    *,
    trees: int,
    extra: bool,
    min_leaf: int,
    seed: int,
) -> Forest:
    """`weights` are the rows' chances in a bootstrap sample, which extra trees do not draw."""
    labels = (np.cumsum(np.bincount(codes) > 0) - 1).astype(np.uint16)[codes]
    size, classes, order = len(labels), int(labels.max()) + 1, np.argsort(labels, kind="stable")
    keys = np.ascontiguousarray(features.take(order, axis=1), np.float32)
    levels = keys if extra else _to_ranks(keys, context.stage(0, 0.02))
    rows = Rows(keys, levels, labels[order], classes)
    chances = None if weights is None else weights / weights.sum()

    def grow(seeds: Array) -> list[Tree]:
        room, random = new_room(len(keys), size, classes), np.random.RandomState()
        counts, grown = np.ones(size, np.uint32), []
        for own in seeds.tolist():
            if not extra:
                random.seed(own)
                drawn = random.choice(size, size, p=chances)
                counts = np.bincount(drawn, minlength=size).astype(np.uint32).take(order)
            random.seed(own)
            state = random.randint(LARGEST_DRAW) or 1
            splits, mixed = grow_tree(rows, counts, state, extra, min_leaf, room)
            totals = np.zeros((mixed, classes))
            add_leaves(rows.labels, counts, room.rows, room.mixed, totals)
            feature, threshold = room.feature[:splits].copy(), room.threshold[:splits].copy()
            links = room.links[: 2 * splits + 1].copy()
            grown.append(Tree(links, feature, threshold, totals, room.gains.copy()))
        return grown

    seeds = np.random.RandomState(seed).randint(LARGEST_DRAW, size=trees)
    batches = min(trees, max(context.threads, trees * size // _ROWS_AT_ONCE))
    grown = context.stage(0.02, 1).map(grow, np.array_split(seeds, batches))
    forest = [tree for batch in grown for tree in batch]
    gains = _shares(np.array([tree.gains for tree in forest])).sum(axis=0)
    return Forest(_table(forest, classes), _shares(gains))


def _to_ranks(keys: Array, context: Context) -> Array:
    """Replace each value by its rank among the feature's distinct values, and give those."""
    levels = np.zeros_like(keys)

    def rank(feature: int) -> None:
        distinct, keys[feature] = np.unique(keys[feature], return_inverse=True)
        levels[feature, : len(distinct)] = distinct

    list(context.map(rank, range(len(keys))))
    return levels


def _shares(amounts: Array) -> Array:
    sums = amounts.sum(axis=-1, keepdims=True)
    amounts /= np.where(sums > 0, sums, 1)
    return amounts


def _table(forest: list[Tree], classes: int) -> Arrays:
    splits = mixed = 0
    for tree in forest:
        links = tree.links
        links += (links >= 0) * np.int32(splits) - (links < -classes) * np.int32(mixed)
        splits, mixed = splits + len(tree.feature), mixed + len(tree.totals)
    totals = np.concatenate([tree.totals for tree in forest])
    return {
        "roots": np.array([tree.links[0] for tree in forest]),
        "feature": np.concatenate([tree.feature for tree in forest]),
        "threshold": np.concatenate([tree.threshold for tree in forest]),
        "children": np.concatenate([tree.links[1:] for tree in forest]).reshape(-1, 2),
        "shares": _shares(totals),
    }
