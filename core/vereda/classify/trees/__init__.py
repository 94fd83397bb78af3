"""Fast prediction from decision trees and forests."""

from vereda.classify.trees.ensemble import Ensemble
from vereda.classify.trees.table import flatten

__all__ = ["Ensemble", "flatten"]
