"""Every classifier on four sets' test samples: python -m benchmarks.compare_methods DATA"""

import csv
import sys
from pathlib import Path

import numpy as np
import shapely
from affine import Affine

from benchmarks.labelled_sets import Labelled, open_set
from vereda.assess.comparison import Comparison
from vereda.engine import ArrayRaster, Context, Grid, Samples
from vereda.features.multiscale import Multiscale
from vereda.workflows.compare import Compare, Method

METHODS = ("mlc", "tree", "forest", "knn", "svm", "artmap", "mlp", "blend")
IMAGED = ("north-carolina-etm", "leipzig-s2", "slovenia-s2")


def open_statlog(data: Path) -> Labelled:
    """The table as an image of one row, with a point on each pixel."""
    with (data / "statlog" / "satellite.csv").open(newline="") as file:
        table = np.array(list(csv.reader(file))[1:])
    grid = Grid(None, Affine.identity(), 1, len(table))
    points = np.asarray(shapely.points(np.arange(len(table)) + 0.5, 0.5))
    samples, training = (
        Samples.labelled(points, table[:, -2].tolist(), None),
        table[:, -1] == "train",
    )
    image = ArrayRaster.on(grid, table[:, :-2].T.astype(np.float32)[:, None])
    return Labelled(image, samples.subset(training), samples.subset(~training))


def compared(labelled: Labelled, with_context: bool) -> Comparison:
    images, names = [labelled.image], ["bands"]
    if with_context:
        images, names = (
            [*images, Multiscale().run(Context(), labelled.image)],
            [*names, "multi-scale"],
        )
    grid = Compare(methods=tuple(Method(op=op) for op in METHODS), names=tuple(names), vote=True)
    return grid.run(Context(), images, labelled.training, labelled.test)


def cells(table: Comparison) -> list[list[str]]:
    """A column for each feature set. Bold is not significantly behind the set's best entry."""
    scores = [entry.accuracy.overall_accuracy if entry.accuracy else 0 for entry in table.entries]
    best = int(np.argmax(scores))
    different = ({t.first, t.second} for t in table.tests if t.adjusted_p_value < 0.05)
    behind = {number for pair in different if best in pair for number in pair} - {best}
    columns: dict[str, list[str]] = {}
    for number, entry in enumerate(table.entries):
        text = "refused"
        if found := entry.accuracy:
            text = f"{100 * found.overall_accuracy:.1f} / {found.kappa:.2f}"
            text = text if number in behind else f"**{text}**"
        columns.setdefault(entry.features, [entry.features]).append(text)
    return list(columns.values())


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    print("| Set | Features |", " | ".join([*METHODS, "vote"]), "|")
    print("|---|---|" + "--:|" * (len(METHODS) + 1))
    for name in ("statlog", *IMAGED):
        labelled = open_set(folder, name) if name in IMAGED else open_statlog(folder)
        for row in cells(compared(labelled, with_context=name in IMAGED)):
            print(f"| {name} |", " | ".join(row), "|", flush=True)
