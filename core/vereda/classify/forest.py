from typing import Any

from pydantic import Field

from vereda.classify.classifier import Classifier, Predictor, Training
from vereda.engine import Array, Context
from vereda.engine.values import Arrays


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
        from vereda.classify.trees import flatten

        forest = self.grow(training.features, training.labels, context, training.weights)
        return flatten(forest.estimators_)

    def grow(
        self, features: Array, labels: Array, context: Context, weights: Array | None = None
    ) -> Any:
        """scikit-learn's forest, fitted to (feature, row)."""
        from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

        forest = (ExtraTreesClassifier if self.extra_trees else RandomForestClassifier)(
            min_samples_leaf=self.min_leaf_pixels,
            random_state=self.seed,
            n_jobs=context.threads,
            warm_start=True,
        )
        # Batches of about a second give progress and a chance to cancel, and the same trees.
        batch = context.threads * max(1, 500_000 // len(labels))
        for grown in range(0, self.trees, batch):
            forest.set_params(n_estimators=min(grown + batch, self.trees))
            forest.fit(features.T, labels, weights)
            context.progress(len(forest.estimators_) / self.trees)
        return forest

    def predictor(self, arrays: Arrays) -> Predictor:
        from vereda.classify.trees import Ensemble

        return Ensemble(arrays)
