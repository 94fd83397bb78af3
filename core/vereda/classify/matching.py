"""Find a model's bands in another image."""

from collections.abc import Sequence

from vereda.engine import Band, Raster
from vereda.errors import UnsuitableInput, listing


def ground_bands(image: Raster) -> list[int]:
    """Band numbers, from 1. Quality flags describe the image, not the ground, and are left out."""
    return [n for n, band in enumerate(image.bands, 1) if band.role != "quality"]


def without_quality_bands(image: Raster) -> Raster:
    if not (numbers := ground_bands(image)):
        raise UnsuitableInput("The image has only quality bands. Choose spectral bands.")
    return image.select(numbers)


def matching_bands(image: Raster, wanted: Sequence[Band], called: str = "the image") -> Raster:
    """The image's bands in the wanted order, matched by role, or else by name, and by units."""
    image = without_quality_bands(image)

    def meaning(band: Band) -> tuple[str, str | None]:
        return band.role or band.name, band.units

    offered, needed = [meaning(band) for band in image.bands], [meaning(band) for band in wanted]
    if offered == needed:
        return _alike_in_fit(image, wanted, called)
    numbers, faults = [], []
    for band, (name, units) in zip(wanted, needed, strict=True):
        alike = [n for n, (other, _) in enumerate(offered) if other == name]
        fitting = [n for n in alike if offered[n][1] == units]
        if len(fitting) > 1 or needed.count((name, units)) > 1:  # as in a stack of dates
            own = band.name, band.date
            fitting = [n for n in fitting if (image.bands[n].name, image.bands[n].date) == own]
        if len(fitting) == 1 and fitting[0] + 1 not in numbers:
            numbers.append(fitting[0] + 1)
        elif not alike:
            faults.append(f"'{name}' is missing")
        elif all(offered[n][1] != units for n in alike):
            found, expected = (u or "unstated units" for u in (offered[alike[0]][1], units))
            faults.append(f"'{name}' is in {found} instead of {expected}")
        else:
            faults.append(f"'{name}' does not match one for one")
    if faults:
        raise UnsuitableInput(
            f"The model's bands are not all in {called}: {listing(dict.fromkeys(faults))}. "
            "Set the bands' roles and units, or calibrate it and add the same features."
        )
    return _alike_in_fit(image.select(numbers), wanted, called)


def _alike_in_fit(image: Raster, wanted: Sequence[Band], called: str) -> Raster:
    for band, needed in zip(image.bands, wanted, strict=True):
        if band.fit != needed.fit:
            raise UnsuitableInput(
                f"The model's '{needed.name}' was made with {needed.fit or 'no fit'}, and that of "
                f"{called} with {band.fit or 'no fit'}, so their values do not compare. Give "
                "textures the same fixed range on both scenes, and train without components."
            )
    return image
