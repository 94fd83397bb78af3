"""Judge finished maps on the same test pixels."""

import math

import numpy as np
from pydantic import Field

from vereda.assess.accuracy import Accuracy
from vereda.assess.comparison import Comparison, Entry, paired_tests
from vereda.assess.held_out import basis_of, pixels_to_judge
from vereda.assess.legends import in_map_legend, legend_of
from vereda.assess.tally import Tally
from vereda.engine import Array, ClassMap, Context, Legend, Operation, Samples, Shapes
from vereda.engine.align import pixel_sides
from vereda.errors import InvalidRecipe, UnsuitableInput
from vereda.prepare.stack import stack_on
from vereda.workflows.compare import Label

MAX_MAPS = 60


class CompareMaps(Operation):
    """Rate maps on the same test samples, with paired significance tests.

    The maps may come from any method and have any pixel size. They are judged on the finest one's
    pixels, where all of them have a class, less those that the training samples cover. Classes are
    matched by name. The tests are those of McNemar (1947), corrected for all the pairs (Holm 1979).
    """

    name = "compare_maps"
    title = "Compare maps"

    features: tuple[Label, ...] = Field(
        default=(), max_length=MAX_MAPS, description="For the table: what each map was made from."
    )
    methods: tuple[Label, ...] = Field(
        default=(), max_length=MAX_MAPS, description="For the table: how each map was made."
    )
    seed: int = Field(default=0, ge=0, description="Repeats the resampling behind the intervals.")

    def run(
        self,
        context: Context,
        maps: list[ClassMap],
        reference: Samples,
        training: list[Shapes] | None = None,
    ) -> Comparison:
        features = self.features or ["the test samples"] * len(maps)
        methods = self.methods or [f"Map {number + 1}" for number in range(len(maps))]
        if not len(features) == len(methods) == len(maps) <= MAX_MAPS:
            raise InvalidRecipe(f"Compare up to {MAX_MAPS} maps, and name all of them or none.")
        legends = [legend_of(one) for one in maps]
        shared = legends[0].including(c.name for legend in legends[1:] for c in legend.classes)
        reference, notes = in_map_legend(reference, shared)
        crs = maps[0].grid.crs
        finest = min((one.grid for one in maps), key=lambda grid: math.prod(pixel_sides(grid, crs)))
        stacked = stack_on([one.select([1]) for one in maps], finest, "nearest")
        judged, left_out = pixels_to_judge(context, stacked, reference, training or (), self.seed)

        entries, correct = list[Entry](), dict[int, Array]()
        for number, (one, legend) in enumerate(zip(maps, legends, strict=True)):
            mapped = _as_codes_of(reference.legend, legend, judged.features[number])
            correct[number] = mapped == judged.codes
            basis = basis_of(one, reference)
            tally = Tally.of([(judged.groups, mapped, judged.codes)])
            entries.append(
                Entry(
                    feature_set=number,
                    methods=[],
                    features=features[number],
                    method=methods[number],
                    accuracy=Accuracy.of(tally, reference.legend, basis, (), self.seed),
                )
            )
        tests = paired_tests(correct, judged.groups, self.seed)
        return Comparison(notes=(*notes, *left_out), entries=entries, tests=tests)


def _as_codes_of(shared: Legend, own: Legend, values: Array) -> Array:
    present, position = np.unique(values.astype(np.int64), return_inverse=True)
    found = [(known := own.find(code)) and shared.find(known.name) for code in present.tolist()]
    if not all(found):
        raise UnsuitableInput("A map holds a code that its legend lacks. Give it its whole legend.")
    return np.array([entry.code for entry in found if entry], np.int64)[position]
