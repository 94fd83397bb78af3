from typing import TYPE_CHECKING, Any

from pydantic import Field

from vereda.classify.classifier import Classifier, Predictor, Training
from vereda.engine import Array, Context
from vereda.engine.values import Arrays

if TYPE_CHECKING:
    from vereda.classify.grower import Forest


class RandomForest(Classifier):
    """Let many decision trees, each grown on a bootstrap sample, vote on every pixel.

    It assumes nothing about the classes' distributions, and copes with few samples and many bands.
    After Breiman (2001); the trees are scikit-learn's for the same seed.
    """

    name = "forest"
    title = "Random forest"

    trees: int = Field(default=100, ge=1, le=2000, description="More are steadier, and slower.")
    min_leaf_pixels: int = Field(
        default=1, ge=1, le=1000, description="Larger leaves give smaller, smoother trees."
    )
    extra_trees: bool = Field(
        default=False,
        description="Split at random thresholds, on all the pixels (Geurts et al. 2006). This "
        "trains faster and draws smoother class boundaries.",
    )

    def candidates(self) -> list[dict[str, Any]]:
        return [
            {"extra_trees": extra, "min_leaf_pixels": pixels}
            for extra in (False, True)
            for pixels in (1, 3, 10)
        ]

    def fit(self, training: Training, context: Context) -> Arrays:
        if self.extra_trees and training.weights is not None:
            return self._weighted_extra_trees(training, context)
        return self.grow(training.features, training.labels, context, training.weights).table

    def grow(
        self, features: Array, labels: Array, context: Context, chances: Array | None = None
    ) -> "Forest":
        """The trees fitted to (feature, row), and each feature's importance."""
        from vereda.classify.grower import grow_forest

        return grow_forest(
            features,
            labels,
            chances,
            context,
            trees=self.trees,
            extra=self.extra_trees,
            min_leaf=self.min_leaf_pixels,
            seed=self.seed,
        )

    def _weighted_extra_trees(self, training: Training, context: Context) -> Arrays:
        """These depend on how scikit-learn's sums of fractions round, so only it repeats them."""
        from sklearn.ensemble import ExtraTreesClassifier

        from vereda.classify.trees import flatten

        forest = ExtraTreesClassifier(
            min_samples_leaf=self.min_leaf_pixels,
            random_state=self.seed,
            n_jobs=context.threads,
            warm_start=True,
        )
        # Batches of about a second give progress and a chance to cancel, and the same trees.
        batch = context.threads * max(1, 500_000 // len(training.labels))
        for grown in range(0, self.trees, batch):
            forest.set_params(n_estimators=min(grown + batch, self.trees))
            forest.fit(training.features.T, training.labels, training.weights)
            context.progress(len(forest.estimators_) / self.trees)
        return flatten(forest.estimators_)

    def predictor(self, arrays: Arrays) -> Predictor:
        from vereda.classify.trees import Ensemble

        return Ensemble(arrays)
