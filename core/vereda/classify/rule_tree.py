"""Decision trees that the analyst writes."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field, field_validator

from vereda.classify.working_map import Among, assign, laid_over
from vereda.engine import Array, Block, ClassMap, Context, Image, Operation
from vereda.engine.bands import Frozen
from vereda.engine.combine import stack
from vereda.engine.legend import ClassName
from vereda.features.band_math import band_number
from vereda.features.expressions import Expression, Formula

MAX_RULES = 100


class TreeRule(Frozen):
    """Each answer leads to a class, to another rule, or to null, which leaves the pixel open."""

    test: Formula = Field(description='Such as "soil fraction" > 0.4 and nir < 0.2.')
    yes: "TreeRule | ClassName | None" = None
    no: "TreeRule | ClassName | None" = None

    def rules(self) -> Iterator["TreeRule"]:
        yield self
        for branch in (self.yes, self.no):
            if isinstance(branch, TreeRule):
                yield from branch.rules()

    def labels(self) -> list[str]:
        leaves = (branch for rule in self.rules() for branch in (rule.yes, rule.no))
        return list(dict.fromkeys(leaf for leaf in leaves if isinstance(leaf, str)))


class Tree(Frozen):
    tree: TreeRule = Field(description="A test, with what follows from yes and from no.")
    among: Among = "unassigned"

    @field_validator("tree")
    @classmethod
    def _small(cls, tree: TreeRule) -> TreeRule:
        if len(list(tree.rules())) > MAX_RULES:
            raise ValueError(f"a tree may have {MAX_RULES} tests: split it into two steps")
        return tree


class RuleTree(Tree, Operation):
    """Assign the open pixels of a working map by a tree of tests on any layers.

    Tests are written as for band_math, on the bands of all the images, numbered one after another.
    A pixel stays open if a test on its own path has no value there.
    """

    name = "rule_tree"
    title = "Rule tree"

    def run(self, context: Context, map: ClassMap, images: list[Image]) -> ClassMap:
        layers, labels = stack([laid_over(image, map) for image in images]), self.tree.labels()
        tests = {rule.test: Expression(rule.test) for rule in self.tree.rules()}
        numbers = {n: band_number(layers.bands, n) for test in tests.values() for n in test.names}
        used = sorted(set(numbers.values()))
        planes = {name: used.index(number) for name, number in numbers.items()}

        def choose(block: Block) -> Array:
            values = block.filled(np.nan, np.float64).reshape(len(used), -1)
            chosen = np.full(values.shape[1], -1, np.int16)

            def descend(node: TreeRule | str | None, pixels: Array) -> None:
                if isinstance(node, str):
                    chosen[pixels] = labels.index(node)
                elif node is not None and pixels.size:
                    test = tests[node.test]
                    answers = test({name: values[planes[name]][pixels] for name in test.names})
                    descend(node.yes, pixels[abs(answers) > 0])
                    descend(node.no, pixels[answers == 0])

            descend(self.tree, np.flatnonzero(block.band_valid.any(axis=0)))
            return chosen.reshape(block.values.shape[1:])

        return assign(map, layers.select(used), self.among, labels, choose)
