"""Hide the clouds of each date of a series."""

import datetime
from collections.abc import Sequence

import numpy as np

from vereda.engine import Array, Block, Raster, local
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput, counted, listing
from vereda.features.series import own_dates
from vereda.prepare.mask import apply_mask, class_codes


def without_clouds(
    images: Sequence[Raster], masks: Sequence[Raster], classes: Sequence[int | str]
) -> list[Raster]:
    """The images with gaps where their masks hold one of `classes`, or by default are not 0."""
    masks = [mask.select([1]) if mask.info.legend else mask for mask in masks]
    if len(masks) == 1 and len(masks[0].bands) > 1:  # one file masks every date
        (whole,) = masks
        scenes = len(whole.bands) == len(images) and len(_days(images[0])) == 1
        masks = [whole.select([n + 1]) if scenes else whole for n in range(len(images))]
    return [
        _hidden(image, mask, classes) if mask else image
        for image, mask in zip(images, _paired(images, masks), strict=True)
    ]


def _days(image: Raster) -> tuple[datetime.date | None, ...]:
    return tuple(dict.fromkeys(own_dates(image)))


def _is_dated(mask: Raster) -> bool:
    """One date for a mask of many bands came from the file's name, and says nothing of theirs."""
    return None not in _days(mask) and (len(mask.bands) == 1 or len(_days(mask)) > 1)


def _paired(images: Sequence[Raster], masks: Sequence[Raster]) -> list[Raster | None]:
    """Each image's mask: that of its dates if the masks have dates, or else the next in order."""
    wanted, offered = [_days(image) for image in images], [_days(mask) for mask in masks]
    if all(_is_dated(mask) for mask in masks):
        if stray := [days for days in offered if days not in wanted]:
            raise UnsuitableInput(
                f"A mask is dated {listing(stray[0], 3)}, and no image has just those dates. "
                "Correct the dates, or leave the mask out."
            )
        if len(set(offered)) == len(offered):
            by_date = dict(zip(offered, masks, strict=True))
            return [by_date.get(days) for days in wanted]
    if len(masks) != len(images):
        raise UnsuitableInput(
            f"There are {counted(len(images), 'image')} and {counted(len(masks), 'mask')}. Give a "
            "mask for each image, or give each mask its image's date."
        )
    return list(masks)


def _hidden(image: Raster, mask: Raster, classes: Sequence[int | str]) -> Raster:
    if len(_days(image)) == len(mask.bands) == 1:
        return apply_mask(image, mask, classes)
    if len(mask.bands) != len(image.bands):
        raise UnsuitableInput(
            f"The image has {counted(len(image.bands), 'band')} and its mask {len(mask.bands)}. "
            "The mask needs one for each date."
        )
    codes = class_codes(None, classes)

    def marked(block: Block) -> Array:
        flags = block.filled(0)  # a mask's zeros are often declared, or taken for, its nodata
        return np.isin(flags, codes) if codes else np.asarray(flags != 0)

    def apply(values: Block, clouds: Block) -> Array:
        return np.where(clouds.floats() == 0, values.floats(), np.nan)

    clouds = warp(local(marked, mask, info=mask.info.image(mask.bands), gaps="own"), image.grid)
    return local(apply, image, clouds, info=image.info.image(image.bands), gaps="own")
