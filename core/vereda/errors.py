"""Every refusal is a `VeredaError` whose text names the trouble and the remedy."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any


class VeredaError(Exception):
    """Something that the user can put right."""


class UnreadableFile(VeredaError):
    """A file is missing, damaged, or not what was asked for."""


class InvalidRecipe(VeredaError):
    """A recipe names an unknown operation, input or parameter."""


class UnsuitableInput(VeredaError):
    """The data cannot support the method: a missing band, an empty class."""


class NeedsChoice(UnsuitableInput):
    """A file can be read in more than one way, and the user must say which."""

    def __init__(self, message: str, option: str = "", choices: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.option, self.choices = option, tuple(choices)


class LimitExceeded(VeredaError):
    """The input is past a stated limit."""


class NotComputed(VeredaError):
    """A tile needs something that only a job may compute."""


class NeedsNativePixels(VeredaError):
    """The raster looks at neighbouring pixels, so overviews cannot stand in for them."""


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join items for a message: "a, b and c", or "a, b and 40 more"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def explain(findings: Sequence[Mapping[str, Any]]) -> str:
    """Put pydantic's findings on one line."""
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, found["loc"])), found["msg"]]))
        for found in findings[:5]
    ).replace("Value error, ", "")
