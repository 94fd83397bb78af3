"""The contract that registering an operation signs it up to."""

import json

import numpy as np
import pytest

from tests.support.examples import all_examples
from tests.support.rasters import in_blocks
from vereda.engine import Context, Model, Raster, Samples, Table
from vereda.engine.evaluation import Evaluation
from vereda.engine.recipe import Recipe, Step
from vereda.engine.registry import operations
from vereda.engine.store import Store
from vereda.engine.warp import warp
from vereda.simulate import simulate

every_example = pytest.mark.parametrize("example", all_examples(), ids=str)


@pytest.fixture(scope="module")
def landscape():
    made = simulate(side_px=192)
    made.image.values[:, 100:103, 60:64] = made.truth.values[:, 100:103, 60:64] = 0
    made.image.values.flags.writeable = made.truth.values.flags.writeable = False  # inputs stay
    return made


def evaluate(example, landscape, context, store=None):
    inputs, links = {}, {}
    for port, given in example.arguments(landscape).items():
        values = given if isinstance(given, list) else [] if given is None else [given]
        links[port] = [f"{port}{index}" for index in range(len(values))]
        inputs |= dict(zip(links[port], values, strict=True))
    step = Step(id="step", op=example.op, inputs=links, params=example.params)
    return Evaluation(Recipe(steps=[step], outputs=["step"]), inputs, context, store).value("step")


def content(value, block_px):
    match value:
        case Raster():
            return {"pixels": in_blocks(value, block_px), "bands": repr(value.bands)}
        case Model():
            return value.arrays | {"info": value.info.model_dump_json()}
        case Samples():
            return value.to_arrays()
        case Table():
            return json.loads(value.model_dump_json(), parse_float=lambda x: f"{float(x):.9g}")


def assert_same(found, expected, tolerance):
    if tolerance and "pixels" in expected:
        scale = np.nanmax(np.abs(expected["pixels"]), axis=(1, 2), keepdims=True) + 1e-30
        np.testing.assert_allclose(
            found["pixels"] / scale, expected["pixels"] / scale, atol=tolerance
        )
    else:
        np.testing.assert_equal(found, expected)


@every_example
def test_operation_keeps_the_contract(example, landscape, tmp_path):
    whole = evaluate(example, landscape, Context(block_px=1024, threads=1), Store(tmp_path))
    expected = content(whole, 1024)

    # A second run with ragged blocks and threads shows that the seed repeats and leaves no seams.
    pieces = evaluate(example, landscape, Context(block_px=37, threads=2))
    assert_same(content(pieces, 37), expected, example.tolerance)

    # A tile server has only what the job stored, and may fit nothing.
    stored = evaluate(example, landscape, Context(), Store(tmp_path, read_only=True))
    assert_same(content(stored, 100), expected, example.tolerance)

    if isinstance(whole, Raster):
        assert np.isfinite(expected["pixels"]).any()
        given = example.arguments(landscape)
        source = given[next(iter(operations()[example.op].ports()))]
        source = source[0] if isinstance(source, list) else source
        if isinstance(source, Raster) and not example.fills_gaps:
            gaps = ~warp(source, whole.grid).read().band_valid.any(axis=0)
            assert gaps.any(), "the example must have nodata to show that it survives"
            assert np.isnan(expected["pixels"][:, gaps]).all()


@every_example
def test_parameters_reload(example):
    operation = operations()[example.op].model_validate(example.params)
    assert type(operation).model_validate_json(operation.model_dump_json()) == operation


@pytest.mark.parametrize("name", operations())
def test_operation_explains_itself(name):
    described = operations()[name].describe()
    assert described.summary.endswith(".")
    assert described.inputs
    for parameter, schema in described.parameters["properties"].items():
        assert schema.get("description"), f"{parameter} has no help"
