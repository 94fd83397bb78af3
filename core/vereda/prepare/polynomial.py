"""A least-squares polynomial between two sets of pixel positions."""

from dataclasses import dataclass

import numpy as np

from vereda.engine import Array
from vereda.errors import UnsuitableInput, counted


def points_needed(order: int) -> int:
    return (order + 1) * (order + 2) // 2


@dataclass(frozen=True, eq=False)
class Polynomial:
    """Positions are (..., 2) arrays of column and row."""

    order: int
    centre: Array
    spread: float
    coefficients: Array
    residuals: Array
    """(point, 2): where the fit puts each point, less where it is."""
    left_out: Array | None
    """The same for a fit made without that point. None if some point cannot be spared."""

    @classmethod
    def fit(cls, origins: Array, targets: Array, order: int) -> "Polynomial":
        if len(origins) < points_needed(order):
            raise UnsuitableInput(
                f"Order {order} needs at least {counted(points_needed(order), 'control point')}, "
                f"and there are {len(origins)}. Add points, or lower the order."
            )
        centre = origins.mean(axis=0)
        spread = float(np.abs(origins - centre).max()) or 1
        design = _terms((origins - centre) / spread, order)
        basis, strengths, _ = np.linalg.svd(design, full_matrices=False)
        # Clicks are never exactly in line, so a layout that is nearly so must fail as well.
        if strengths[-1] < strengths[0] * 0.005 * 0.2 ** (order - 1):
            raise UnsuitableInput(
                f"The control points lie along one line or curve, so they cannot fix order {order}."
                " Spread them over the image, or lower the order."
            )
        coefficients = np.linalg.lstsq(design, targets)[0]
        residuals = design @ coefficients - targets
        slack = 1 - (basis**2).sum(axis=1, keepdims=True)  # one less each point's leverage
        left_out = residuals / slack if slack.min() > 1e-9 else None
        return cls(order, centre, spread, coefficients, residuals, left_out)

    def __call__(self, positions: Array) -> Array:
        terms = _terms((positions - self.centre) / self.spread, self.order)
        # Summed one way for every block: a matrix product's rounding depends on its shape.
        return np.asarray((terms[..., None] * self.coefficients).sum(axis=-2))


def rmse(residuals: Array) -> float:
    return float(np.sqrt((residuals**2).sum(axis=1).mean()))


def _terms(positions: Array, order: int) -> Array:
    x, y = positions[..., 0], positions[..., 1]
    powers = [(total - down, down) for total in range(order + 1) for down in range(total + 1)]
    return np.stack([x**across * y**down for across, down in powers], axis=-1)
