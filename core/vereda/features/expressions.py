"""Arithmetic that users type. It is parsed and walked, and never run as code."""

import ast
import re
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator

from vereda.engine import Array
from vereda.errors import InvalidRecipe, listing

MAX_CHARACTERS, MAX_NESTING = 1000, 100
Compute = Callable[[Mapping[str, Array]], Array]

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide,
    ast.Pow: np.power, ast.Mod: np.mod, ast.USub: np.negative, ast.UAdd: np.positive,
    ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal,
    ast.Eq: np.equal, ast.NotEq: np.not_equal,
    ast.And: np.logical_and, ast.Or: np.logical_or, ast.Not: np.logical_not,
}  # fmt: skip
_OF_ONE: dict[str, Callable[..., Any]] = {
    "abs": np.abs, "sqrt": np.sqrt, "exp": np.exp, "ln": np.log, "log10": np.log10,
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "atan": np.arctan, "floor": np.floor,
}  # fmt: skip
_OF_MANY = {"min": np.minimum, "max": np.maximum}
_TYPOGRAPHY = str.maketrans({"^": "**", "\u2212": "-", "\u2013": "-", "\u00d7": "*", "\u00f7": "/"})


class Expression:
    """A formula of named arrays. Whatever is undefined, or uses a NaN, is NaN.

    A quoted name keeps its quotes in `names`, and `band(4)` becomes "4".
    """

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise InvalidRecipe(f"A formula may have at most {MAX_CHARACTERS:,} characters.")
        pieces = re.split(r"""("[^"]*"|'[^']*')""", text)
        pieces[::2] = [re.sub(r"\s", " ", p).translate(_TYPOGRAPHY).lower() for p in pieces[::2]]
        try:
            tree = ast.parse("".join(pieces).strip(), mode="eval")
        except (SyntaxError, UnicodeError) as error:
            raise InvalidRecipe(
                "The formula cannot be read. Check its brackets and operators, and put band names "
                "that hold spaces in quotes."
            ) from error
        self.names: list[str] = []
        self._compute = self._compile(tree.body, 0)
        if not self.names:
            raise InvalidRecipe("The formula names no band. Try nir / red, or b4 / b3.")

    def __call__(self, arrays: Mapping[str, Array]) -> Array:
        with np.errstate(all="ignore"):
            return self._compute(arrays)

    def _compile(self, node: ast.expr, depth: int) -> Compute:
        if depth > MAX_NESTING:
            raise InvalidRecipe(f"A formula may be at most {MAX_NESTING} operations deep.")

        def each(*nodes: ast.expr) -> list[Compute]:
            return [self._compile(inner, depth + 1) for inner in nodes]

        match node:
            case ast.Constant(str(name)):
                return self._named(f'"{name}"')
            case ast.Constant(int(number) | float(number)):
                value = np.array(float(str(number)))  # as text, a huge integer cannot overflow
                return lambda _: value
            case ast.Name("nodata"):
                return lambda _: np.array(np.nan)
            case ast.Name(name):
                return self._named(name)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return _applying(_OPERATORS[type(op)], *each(operand))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _applying(_OPERATORS[type(op)], *each(left, right))
            case ast.BoolOp(op, values):
                return _folding(_OPERATORS[type(op)], each(*values))
            case ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
                return _applying(_OPERATORS[type(op)], *each(left, right))
            case ast.Call(ast.Name("band"), [ast.Constant(int(number))], []):
                return self._named(str(number))
            case ast.Call(ast.Name(name), [operand], []) if name in _OF_ONE:
                return _applying(_OF_ONE[name], *each(operand))
            case ast.Call(ast.Name(name), [_, _, *_] as operands, []) if name in _OF_MANY:
                return _folding(_OF_MANY[name], each(*operands))
            case ast.Call(ast.Name("where"), [_, _, _] as operands, []):
                return _choosing(*each(*operands))
            case ast.Tuple():
                raise InvalidRecipe("Write the formula's decimals with a point, such as 0.5.")
        functions = listing([*_OF_ONE, "min(a, b)", "max(a, b)", "where(test, a, b)"], 20)
        raise InvalidRecipe(
            "A formula may hold only bands, numbers, + - * / ^ %, single comparisons, 'and', "
            f"'or', 'not', and the functions {functions}."
        )

    def _named(self, name: str) -> Compute:
        if name not in self.names:
            self.names.append(name)
        return lambda arrays: arrays[name]


def _readable(text: str) -> str:
    Expression(text)
    return text


Formula = Annotated[str, AfterValidator(_readable)]
"""A parameter that holds the text of an `Expression`."""


def _defined(function: Callable[..., Any], *operands: Array) -> Array:
    result = np.asarray(function(*operands), np.float64)
    undefined = np.isinf(result)
    for operand in operands:  # comparisons, and 1 ** NaN, would hide a gap
        undefined |= np.isnan(operand)
    return np.where(undefined, np.nan, result) if undefined.any() else result


def _applying(function: Callable[..., Any], *operands: Compute) -> Compute:
    return lambda arrays: _defined(function, *(operand(arrays) for operand in operands))


def _folding(function: Callable[..., Any], operands: list[Compute]) -> Compute:
    return lambda arrays: reduce(
        lambda left, right: _defined(function, left, right), (each(arrays) for each in operands)
    )


def _choosing(test: Compute, if_so: Compute, if_not: Compute) -> Compute:
    def choose(arrays: Mapping[str, Array]) -> Array:
        passed = test(arrays)
        return np.where(np.isnan(passed), np.nan, np.where(passed, if_so(arrays), if_not(arrays)))

    return choose
