"""A network of logistic units. Its weights are one flat array: for each unit, bias then inputs."""

import numpy as np

from vereda.classify.kernels.lanes import (
    WIDTH,
    highest_row,
    load,
    logistic2,
    new_rows,
    put,
    spread,
    store,
    take_scaled,
)
from vereda.engine import Array
from vereda.engine.compiler import compiled, compiled_with

_summing = compiled_with(fastmath={"reassoc", "contract"})


@_summing
def learn(
    rows: Array,
    labels: Array,
    emphasis: Array,
    order: Array,
    sizes: Array,
    weights: Array,
    steps: Array,
    rate: float,
    momentum: float,
) -> float:
    """Present the rows in `order`, stepping after each. Returns the mean error before the steps.

    A row's error is `emphasis` x half the summed squared differences from its targets.
    """
    units = sizes.sum()
    outputs, blames = np.zeros(units), np.zeros(units)
    error = 0.0
    for row in order:
        for f in range(sizes[0]):
            outputs[f] = rows[row, f]
        at = below = 0
        for layer in range(1, len(sizes)):
            fan_in = sizes[layer - 1]
            for unit in range(below + fan_in, below + fan_in + sizes[layer]):
                total = weights[at]
                for i in range(fan_in):
                    total += weights[np.uint64(at + 1 + i)] * outputs[np.uint64(below + i)]
                outputs[unit] = 1 / (1 + np.exp(-total))
                at += fan_in + 1
            below += fan_in
        blames[:] = 0
        for k in range(sizes[-1]):
            miss = outputs[below + k] - (k == labels[row])
            blames[below + k] = emphasis[row] * miss
            error += emphasis[row] * miss * miss / 2
        if rate == 0:
            continue
        for layer in range(len(sizes) - 1, 0, -1):
            fan_in = sizes[layer - 1]
            below -= fan_in
            for unit in range(below + fan_in + sizes[layer] - 1, below + fan_in - 1, -1):
                at -= fan_in + 1
                slope = blames[unit] * outputs[unit] * (1 - outputs[unit])
                steps[at] = momentum * steps[at] - rate * slope
                weights[at] += steps[at]
                for i in range(fan_in):
                    link, source = np.uint64(at + 1 + i), np.uint64(below + i)
                    blames[source] += slope * weights[link]
                    steps[link] = momentum * steps[link] - rate * slope * outputs[source]
                    weights[link] += steps[link]
    return error / len(order)


@compiled
def respond(
    features: Array, centre: Array, gain: Array, sizes: Array, weights: Array, outputs: Array
) -> None:
    """Fill row 0 of `outputs` with the labels, and any further rows with the memberships.

    The weights come multiplied by -log2(e), so that a unit gives 1 / (1 + 2 ** sum).
    """
    below, above = new_rows(sizes.max()), new_rows(sizes.max())
    for start in range(0, features.shape[1], WIDTH):
        take_scaled(features, start, centre, gain, below)
        at = 0
        for layer in range(1, len(sizes)):
            fan_in = sizes[layer - 1]
            for unit in range(0, sizes[layer], 2):  # two at a time share each load
                twin = min(unit + 1, sizes[layer] - 1)
                one, two = np.uint64(at + unit * (fan_in + 1)), np.uint64(at + twin * (fan_in + 1))
                first, second = spread(weights[one]), spread(weights[two])
                for i in range(np.uint64(1), np.uint64(fan_in + 1)):
                    value = load(below, i - np.uint64(1))
                    first, second = (
                        first + value * weights[one + i],
                        second + value * weights[two + i],
                    )
                store(above, unit, first)
                store(above, twin, second)
            at += sizes[layer] * (fan_in + 1)
            if layer < len(sizes) - 1 or len(outputs) > 1:
                for unit in range(sizes[layer]):
                    store(below, unit, logistic2(load(above, unit)))
        for k in range(len(outputs) - 1):
            put(outputs, 1 + k, start, load(below, k))
        for k in range(sizes[-1]):  # the sums still differ where the outputs have saturated
            store(above, k, 0 - load(above, k))
        put(outputs, 0, start, highest_row(above, sizes[-1]))
