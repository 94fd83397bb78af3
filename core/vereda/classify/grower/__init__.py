"""Grow a forest whose trees are scikit-learn's for the same seed.

Indexes in the kernels are unsigned, which spares numba's test for negative ones.
"""

from vereda.classify.grower.planting import Forest, grow_forest

__all__ = ["Forest", "grow_forest"]
