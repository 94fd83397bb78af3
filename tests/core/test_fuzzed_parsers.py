"""Whatever our own parsers are given, they give a value or a `VeredaError`."""

import json
import os
import random
from contextlib import suppress

import numpy as np
import pytest

from tests.support.products import landsat_level2
from vereda.engine.recipe import Recipe
from vereda.engine.registry import operations
from vereda.errors import VeredaError
from vereda.features.expressions import Expression
from vereda.formats.images import open_image

ROUNDS = int(os.environ.get("VEREDA_FUZZ_ROUNDS", 100))
ODD_TEXT = ["", "nan", "inf", "-1", "0", "1e999", "9" * 400, "\0", "\ud800", "é", '"', "2020-13-45"]
ODD_JSON = [*ODD_TEXT, None, True, -1, 0, 10**400, 1e308, float("nan"), [], [[]], {}, {"": None}]
WORDS = (
    "nir red b1 'a' ( ) ( ) , + - * / ^ % < == and or not if else min( where( band( sqrt( nodata 1 "
    "0.5 1e999 0x" + "f" * 900 + " 1j True [ ] . : lambda f' \\ # \0 \ud800 é"
).split(" ")


def test_formulas():
    draw, parsed = random.Random(0), 0
    for _ in range(20 * ROUNDS):
        with suppress(VeredaError):
            formula = Expression(" ".join(draw.choices(WORDS, k=draw.randint(1, 7))))
            found = formula({name: np.array([0.0, 2.0, np.nan]) for name in formula.names})
            assert not np.isinf(found).any()
            parsed += 1
    assert parsed


@pytest.mark.parametrize(
    "text", ["nir\0", "'\ud800'", "(" * 300 + "a" + ")" * 300, "-" * 990 + "a"]
)
def test_formulas_that_python_itself_chokes_on(text):
    with pytest.raises(VeredaError):
        Expression(text)


def test_recipes():
    draw, parsed, names = random.Random(0), 0, list(operations())
    for _ in range(10 * ROUNDS):
        operation = operations()[draw.choice(names)]
        inputs = {name: name for name in operation.ports()}
        step = {"id": "out", "op": operation.name, "inputs": inputs, "params": {}}
        recipe = {"version": 1, "steps": [step], "outputs": ["out"]}
        parts = [(part, list(part)) for part in (recipe, step, inputs)]
        part, keys = draw.choice([*parts, *[(step["params"], list(operation.model_fields))] * 6])
        odd = draw.choice(ODD_JSON)
        part[draw.choice(keys or ["other"])] = draw.choice([odd, odd, [odd], {"1": odd}])
        with suppress(VeredaError):
            read = Recipe.parse(json.dumps(recipe))
            assert Recipe.parse(read.model_dump_json()).keys(dict.fromkeys(read.input_kinds(), ""))
            parsed += 1
    assert parsed


def test_landsat_metadata(tmp_path):
    draw, parsed, mtl = random.Random(0), 0, landsat_level2(tmp_path)
    clean = mtl.read_text().splitlines()
    for _ in range(ROUNDS):
        lines = clean.copy()
        for number in draw.sample(range(len(lines)), 2):
            key = lines[number].partition("=")[0]
            lines[number] = draw.choice(
                ["", draw.choice(clean), *(f"{key}= {t}" for t in ODD_TEXT)]
            )
        mtl.write_bytes("\n".join(lines).encode(errors="surrogatepass"))
        with suppress(VeredaError):
            block = open_image([mtl]).read()
            assert np.isfinite(block.values[:, block.valid]).all()
            parsed += 1
    assert parsed
