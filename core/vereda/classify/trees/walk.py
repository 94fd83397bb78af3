"""Pixel-by-pixel descent of the trees, adding up shares in the same order as scikit-learn."""

import numpy as np

from vereda.classify.trees.table import Table
from vereda.engine.compiler import compiled

_BATCH = 1024


def walk(table: Table, features: np.ndarray, labels: np.ndarray, scores: np.ndarray) -> None:
    """Fill `labels` (pixel,) and, unless it has no rows, `scores` (class, pixel)."""
    sums = np.empty((table.shares.shape[1], _BATCH))
    links, moving = np.empty(_BATCH, np.int32), np.empty(_BATCH, np.uint32)
    _walk(table, features, labels, scores, sums, np.empty(_BATCH), links, moving)


@compiled
def _walk(
    table: Table,
    features: np.ndarray,
    labels: np.ndarray,
    scores: np.ndarray,
    sums: np.ndarray,
    best: np.ndarray,
    links: np.ndarray,
    moving: np.ndarray,
) -> None:
    roots, feature, threshold, children, shares = table
    classes = len(sums)
    for start in range(0, len(labels), _BATCH):
        batch = labels[start : start + _BATCH]
        for label in range(classes):
            for pixel in range(len(batch)):
                sums[label, pixel] = 0

        for root in roots:
            for pixel in range(len(batch)):
                links[pixel], moving[pixel] = root, pixel
            # All pixels step down a level together, which leaves no branch to mispredict.
            count = len(batch) if root >= 0 else 0
            while count:
                for i in range(count):
                    pixel = moving[i]
                    split = np.uint32(links[pixel])
                    value = features[np.uint32(feature[split]), np.uint64(start + pixel)]
                    links[pixel] = children[split, np.uint32(value > threshold[split])]
                kept = 0
                for i in range(count):
                    pixel = moving[np.uint64(kept)] = moving[i]
                    kept += links[pixel] >= 0
                count = kept
            for pixel in range(len(batch)):
                leaf = np.uint32(~links[pixel])
                if leaf < classes:
                    sums[leaf, pixel] += 1
                else:
                    for label in range(classes):
                        sums[label, pixel] += shares[leaf - classes, label]

        for label in range(classes):
            for pixel in range(len(batch)):
                mean = sums[label, pixel] / len(roots)
                leads = (label == 0) | (mean > best[pixel])
                best[pixel] = mean if leads else best[pixel]
                batch[pixel] = label if leads else batch[pixel]
        for label in range(len(scores)):
            row = scores[label, start:]
            for pixel in range(len(batch)):
                row[pixel] = sums[label, pixel] / len(roots)
