"""Measure what automatically chosen textures do to accuracy on samples that did not choose them."""

import argparse
from pathlib import Path

from vereda.assess.held_out import assess
from vereda.engine import Context, Raster
from vereda.engine.evaluation import Evaluation
from vereda.features.best_textures import BestTextures
from vereda.formats.images import open_image
from vereda.formats.vectors import read_samples
from vereda.workflows.classification import classification_recipe
from vereda.workflows.feature_sets import FeatureSet

IMAGES = {"zurich-quickbird": "image.tif", "north-carolina-etm": "lsat7_2000_[1-5]0.tif"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.texture_gain", description=__doc__)
    parser.add_argument(
        "data", type=Path, help="holds a folder with train.gpkg and test.gpkg for each set"
    )
    parser.add_argument("--methods", nargs="+", default=["mlc", "forest"])
    options = parser.parse_args()
    print("| Scene | Chosen textures | Method | Bands | With textures | Change |")
    print("|---|---|---|--:|--:|--:|")
    for name, pattern in IMAGES.items():
        folder = options.data / name
        image = open_image(sorted(folder.glob(pattern)))
        training, test = (read_samples(folder / part) for part in ("train.gpkg", "test.gpkg"))
        ranking = BestTextures().run(Context(), image, training)
        winners = (ranking.textures[position] for position in ranking.combinations[0].textures)
        chosen = ", ".join(f"band {t.band} {t.measure} {t.window}x{t.window}" for t in winners)
        for method in options.methods:
            scores = []
            for features in (FeatureSet(), FeatureSet().plus(*ranking.winners)):
                recipe = classification_recipe(method, bands=features)
                made = Evaluation(recipe, {"scene": image, "samples": training}).value("map")
                assert isinstance(made, Raster)
                scores.append(100 * assess(made, test).overall_accuracy)
            plain, textured = scores
            figures = f"{plain:.1f} | {textured:.1f} | {textured - plain:+.1f}"
            print(f"| {name} | {chosen} | {method} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
