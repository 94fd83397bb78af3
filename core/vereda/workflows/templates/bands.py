"""What the studies ask of an input's bands."""

from collections.abc import Sequence

from vereda.engine import Band
from vereda.engine.bands import find_band
from vereda.errors import UnsuitableInput
from vereda.workflows.templates.draft import Draft

POLARISATIONS = ("hh", "hv", "vv", "vh")
_NOT_OF_THE_GROUND = (
    "pan", "water_vapour", "cirrus", "thermal", "thermal2", "ndvi", "evi",
    "elevation", "slope", "aspect", "quality", *POLARISATIONS,
)  # fmt: skip


def roles_of(bands: Sequence[Band]) -> set[str]:
    return {band.role for band in bands if band.role}


def reflective(bands: Sequence[Band]) -> list[int]:
    """The numbers of the multispectral bands that show the ground, or that have no role."""
    return [n for n, band in enumerate(bands, 1) if band.role not in _NOT_OF_THE_GROUND]


def band_numbers(draft: Draft, image: str, wanted: Sequence[int | str] = ()) -> list[int]:
    """These bands of an input, or else its reflective ones. A missing one is refused at once."""
    given = draft.given[image]
    try:
        numbers = [find_band(given.bands, band) + 1 for band in wanted] or reflective(given.bands)
    except UnsuitableInput as error:
        raise UnsuitableInput(f"{given.title or image}: {error}") from error
    if not numbers:
        raise UnsuitableInput(
            f"{given.title or image} has no multispectral band. Choose another scene for '{image}'."
        )
    return numbers


def classified(draft: Draft, name: str, image: str, method: str = "mlc", **params: object) -> str:
    """Train on the slot `training` and map `image`. The model is the step `{name}.model`."""
    model = draft.add(f"{name}.model", method, params, image=image, samples="training")
    return draft.add(f"{name}.map", "classify", image=image, model=model)
