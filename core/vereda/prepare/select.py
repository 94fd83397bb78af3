from pydantic import Field

from vereda.engine import BandRef, Context, Image, Operation


class SelectBands(Operation):
    """Keep some of an image's bands, in a chosen order.

    Gaps in the bands that are left out stop counting as nodata.
    """

    name = "select_bands"
    title = "Choose bands"

    bands: tuple[BandRef, ...] = Field(
        default=(), max_length=2000, description="The bands to keep. None means all."
    )

    def run(self, context: Context, image: Image) -> Image:
        return image.select(self.bands) if self.bands else image
