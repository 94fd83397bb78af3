"""The node table: fitted trees as the five plain arrays that a saved model holds."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from vereda.classify.arrays import require

MAX_TREES = MAX_FEATURES = 2**16 - 1  # the kernels count both in uint16
MAX_CLASSES = 4096  # scratch memory grows with the classes


class Table(NamedTuple):
    """The splits of all trees, each listed before its children.

    A link is the index of a split or, if negative, `~leaf`. A leaf below the class count is pure
    and stands for that class; any other is row `leaf - classes` of `shares`.
    """

    roots: np.ndarray  # (tree,) links
    feature: np.ndarray  # (split,)
    threshold: np.ndarray  # (split,); values up to and including it go to the first child
    children: np.ndarray  # (split, 2) links
    shares: np.ndarray  # (mixed leaf, class)


# Each array's type and number of dimensions.
_FORMS: dict[str, tuple[type, int]] = {
    "roots": (np.int32, 1),
    "feature": (np.int32, 1),
    "threshold": (np.float32, 1),
    "children": (np.int32, 2),
    "shares": (np.float64, 2),
}


def flatten(estimators: Iterable[Any]) -> dict[str, np.ndarray]:
    """Turn fitted scikit-learn classification trees into the arrays of a `Table`."""
    parts = []
    splits = mixed = 0
    for estimator in estimators:
        part = _flatten_tree(estimator.tree_, splits, mixed)
        parts.append(part)
        splits += len(part.feature)
        mixed += len(part.shares)
    return {
        name: np.concatenate([getattr(part, name) for part in parts], dtype=dtype)
        for name, (dtype, _) in _FORMS.items()
    }


def _flatten_tree(tree: Any, first_split: int, first_mixed: int) -> Table:
    shares = tree.value[:, 0]
    is_split = tree.children_left >= 0
    is_pure = (np.count_nonzero(shares, axis=1) == 1) & (shares.max(axis=1) == 1)
    is_mixed = ~is_split & ~is_pure
    links = ~shares.argmax(axis=1)
    links[is_split] = first_split + np.arange(is_split.sum())
    links[is_mixed] = ~(shares.shape[1] + first_mixed + np.arange(is_mixed.sum()))
    children = np.column_stack([tree.children_left, tree.children_right])[is_split]
    return Table(
        roots=links[:1],
        feature=tree.feature[is_split],
        threshold=_round_down(tree.threshold[is_split]),
        children=links[children],
        shares=shares[is_mixed].clip(0, 1),
    )


def _round_down(thresholds: np.ndarray) -> np.ndarray:
    """Give the float32 thresholds that divide float32 values just as these float64 ones do."""
    nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)


def read_table(arrays: Mapping[str, np.ndarray]) -> Table:
    """Copy and check untrusted arrays, since the kernels follow their links unchecked."""
    table = Table(**{name: _read_array(arrays, name) for name in _FORMS})
    splits = len(table.feature)
    mixed, classes = table.shares.shape
    require(0 < len(table.roots) <= MAX_TREES, f"there must be 1 to {MAX_TREES} trees")
    require(0 < classes <= MAX_CLASSES, f"there must be 1 to {MAX_CLASSES} classes")
    require(
        len(table.threshold) == splits and table.children.shape == (splits, 2),
        "the arrays of splits differ in size",
    )
    require(
        ((table.feature >= 0) & (table.feature < MAX_FEATURES)).all(), "a feature is out of range"
    )
    require(not np.isnan(table.threshold).any(), "a threshold is not a number")
    require(((table.shares >= 0) & (table.shares <= 1)).all(), "a share is not from 0 to 1")

    links = np.concatenate([table.roots, table.children.ravel()])
    require(-classes - mixed <= links.min() and links.max() < splits, "a link leads nowhere")
    follows_parent = table.children > np.arange(splits, dtype=np.int32)[:, None]
    require((follows_parent | (table.children < 0)).all(), "a split precedes its parent")
    parents = np.bincount(links[links >= 0], minlength=splits)
    require((parents == 1).all(), "a split does not have exactly one parent")
    return table


def _read_array(arrays: Mapping[str, np.ndarray], name: str) -> np.ndarray:
    dtype, dimensions = _FORMS[name]
    require(name in arrays, f"'{name}' is missing")
    array = np.array(arrays[name], order="C")
    require(
        array.dtype == dtype and array.ndim == dimensions,
        f"'{name}' is not a {dimensions}-dimensional array of {np.dtype(dtype)}",
    )
    return array
