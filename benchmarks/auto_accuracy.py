"""Auto's errors beside a plain random forest's: python -m benchmarks.auto_accuracy DATA [SET...]"""

import sys
import time
from pathlib import Path
from statistics import mean

from benchmarks.labelled_sets import SETS, open_set
from vereda.assess.held_out import assess
from vereda.engine import Context, Raster
from vereda.engine.evaluation import Evaluation
from vereda.engine.operation import Value
from vereda.workflows.auto_recipe import STAND_IN, settle
from vereda.workflows.classification import classification_recipe


def error_ratio(data: Path, name: str) -> float:
    """Print one row. The test samples are read only by the assessment."""
    image, training, test = open_set(data, name)
    inputs: dict[str, Value] = {"scene": image, "samples": training}
    errors, started = [], time.process_time()
    recipe, choice = settle(classification_recipe(STAND_IN), inputs, {}, Context())
    searched = time.process_time() - started
    for made in (classification_recipe("forest"), recipe):
        started = time.process_time()
        found = Evaluation(made, inputs).value("map")
        assert isinstance(found, Raster)
        errors.append(1 - assess(found, test).overall_accuracy)
    chosen, ratio = choice.candidates[choice.chosen], errors[1] / errors[0]
    print(
        f"| {name} | {errors[0]:.1%} | {errors[1]:.1%} | {ratio:.2f} "
        f"| {chosen.features}; {chosen.classifier.lower()}; {chosen.smoothing.lower()} "
        f"| {searched + time.process_time() - started:.0f} |",
        flush=True,
    )
    return ratio


if __name__ == "__main__":
    print("| Set | Forest's error | Auto's error | Ratio | Auto's choice | Processor seconds |")
    print("|---|--:|--:|--:|---|--:|")
    ratios = [error_ratio(Path(sys.argv[1]), name) for name in sys.argv[2:] or SETS]
    print(f"| Mean | | | {mean(ratios):.2f} | | |")
