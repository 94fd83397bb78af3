"""What a GeoTIFF that Vereda wrote says about itself."""

from pydantic import ValidationError
from rasterio.io import DatasetReader

from vereda.engine.bands import Acquisition, Band, Frozen
from vereda.engine.legend import Legend
from vereda.engine.raster import RasterInfo

TAG = "VEREDA"


class Description(Frozen):
    bands: tuple[Band, ...]
    acquisition: Acquisition
    legend: Legend | None
    training_digest: str | None
    notes: tuple[str, ...]

    @classmethod
    def of(cls, info: RasterInfo) -> "Description":
        return cls(**{name: getattr(info, name) for name in cls.model_fields})

    @classmethod
    def found_in(cls, dataset: DatasetReader) -> "Description | None":
        """The description, unless another program has since changed the bands under it."""
        try:
            found = cls.model_validate_json(dataset.tags().get(TAG, ""))
        except ValidationError:
            return None
        names = tuple(band.name.strip() for band in found.bands)
        return found if names == tuple((n or "").strip() for n in dataset.descriptions) else None
